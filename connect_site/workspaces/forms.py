import zoneinfo
from functools import cache

from django import forms
from django.contrib.auth.password_validation import validate_password

from connect_site.workspaces.pages import Form


@cache
def time_zones() -> list[tuple[str, str]]:
    places = sorted(
        name for name in zoneinfo.available_timezones() if "/" in name and not name.startswith("Etc")
    )
    return [(name, name.replace("_", " ")) for name in ["UTC", *places]]


class WorkspaceForm(Form):
    business = forms.CharField(label="Business name", max_length=200)
    time_zone = forms.ChoiceField(choices=time_zones, initial="UTC")


class FirstRunForm(WorkspaceForm):
    name = forms.CharField(label="Your name", max_length=200)
    email = forms.EmailField(label="Your email address", max_length=254)
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text="At least 10 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
