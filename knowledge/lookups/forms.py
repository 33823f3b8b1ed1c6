from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings

from connect_site.errors import Refused
from connect_site.web import guard
from connect_site.workspaces.pages import Form
from knowledge.lookups import answers, references, requests
from knowledge.models import Lookup

CHECKS: dict[str, Callable[[str], object]] = {
    "shape": references.shapes,
    "url": requests.check_url,
    "query": requests.check_query,
    "variables": requests.variables_in,
    "told": answers.fields,
    **dict.fromkeys(["record_path", "address_path", "reference_path"], answers.check_path),
}


class LookupForm(forms.ModelForm):
    def clean(self) -> dict[str, Any]:
        super().clean()
        typed = self.cleaned_data
        for name, check in CHECKS.items():
            try:
                if typed.get(name):
                    check(typed[name])
            except Refused as refusal:
                self.add_error(name, str(refusal))
        if not self.errors:
            self._check_together(typed)
        return typed

    def _check_together(self, typed: dict[str, Any]) -> None:
        used = requests.values_used(typed["url"], typed["query"], typed["variables"])
        if not used:
            self.add_error("url", "Use {reference} or {email} here, or in a GraphQL query's variables.")
        elif not typed["url"].lower().startswith("https:") and not _is_private(typed["url"]):
            self.add_error("url", "Use https://, or anybody on the way could read the secret and the record.")
        if typed["shape"] and not typed["reference_path"]:
            self.add_error("reference_path", "Say where it is, so that a near match is never told.")
        if "reference" in used and not typed["shape"]:
            self.add_error("shape", "The call uses a reference, so say what one looks like.")
        if not typed["header"] and self.data.get("secret", "").strip():
            self.add_error("header", "Name the header that carries the secret.")
        elif not typed["header"]:
            typed["secret"] = ""
        elif not typed["secret"]:
            self.add_error("secret", "Type the secret. It is needed again whenever the web address changes.")


class TrialForm(Form):
    sender = forms.EmailField(label="A customer's email address")
    reference = forms.CharField(label="Their reference", max_length=100)

    def __init__(self, lookup: Lookup, data: Any = None) -> None:
        super().__init__(data)
        self.lookup = lookup
        if not lookup.shape:
            del self.fields["reference"]

    def clean_reference(self) -> str:
        found = references.references_in(f"#{self.cleaned_data['reference']}", self.lookup)
        if len(found) != 1:
            raise forms.ValidationError(f"Give one reference that looks like {self.lookup.shape}.")
        return found[0]


def _is_private(url: str) -> bool:
    place = urlsplit(url)
    with suppress(ValueError):
        return not guard.is_public(ip_address(place.hostname or ""))
    return bool({place.hostname, place.netloc.lower()} & set(settings.CONNECT_ALLOWED_PRIVATE_HOSTS))
