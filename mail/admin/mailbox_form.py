"""A mailbox's form. The provider decides which of its fields count, and fills in the servers."""

import re
from ipaddress import ip_address
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminRadioSelectWidget, UnfoldBooleanWidget

from connect_site.errors import Refused
from connect_site.web import guard
from mail.connecting import oauth
from mail.connecting.providers import SERVER_FIELDS, Provider, files_sent_mail, providers
from mail.models import Mailbox

NOT_STORED = {"unencrypted", "own_app"}
APP = ("client_id", "client_secret")


class MailboxForm(forms.ModelForm):
    provider = forms.ChoiceField(widget=UnfoldAdminRadioSelectWidget)
    sign_in = forms.ChoiceField(choices=Mailbox.SignIn, widget=UnfoldAdminRadioSelectWidget)
    own_app = forms.BooleanField(
        label="Use an app that we registered ourselves",
        help_text="Otherwise the one that was set up with Connect is used.",
        required=False,
        widget=UnfoldBooleanWidget,
    )
    unencrypted = forms.BooleanField(
        label="I accept that the password and all mail cross the network unencrypted",
        help_text="Anybody on the way can read them. Not needed for a server on this machine.",
        required=False,
        widget=UnfoldBooleanWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        self.providers = providers()
        self.stored = {name: getattr(self.instance, name) for name in set(fields) - NOT_STORED}
        fields["provider"].choices = [(key, one.name) for key, one in self.providers.items()]
        self.initial["own_app"] = bool(self.instance.client_id)
        if self.instance._state.adding:
            self.initial.update(provider=Mailbox.BY_HAND, sign_in=Mailbox.SignIn.OAUTH)
        if not self.instance.password:
            fields["password"].help_text = "Often an app password. Stored encrypted and never shown again."
        if not self.instance.client_secret:
            fields["client_secret"].help_text = "Stored encrypted and never shown again."
        for side in SERVER_FIELDS:
            security = fields[f"{side}_security"]
            security.choices = (
                dict(security.choices) | {Mailbox.Security.NONE.value: "No encryption"}
            ).items()

    def clean(self) -> dict[str, Any]:
        super().clean()
        typed = self.cleaned_data
        if not (provider := self.providers.get(typed.get("provider", ""))):
            return typed
        self._set(provider.servers)
        for side in filter(self._moved, SERVER_FIELDS):
            self._check_server(side)
        if provider.servers:
            self._set({"files_sent_mail": provider.files_sent_mail})
        elif self._moved("smtp") and files_sent_mail(typed.get("smtp_host", "")):
            self._set({"files_sent_mail": True})
        if provider.takes_oauth and (
            typed.get("sign_in") == Mailbox.SignIn.OAUTH or not provider.takes_password
        ):
            self._clean_app(provider)
        else:
            self._clean_password()
        for name in ("username", "password", "folder", "sent_folder", *APP):
            if re.search(r"[\x00-\x1f\x7f]", typed.get(name, "")):
                self.add_error(name, "Type this on one line.")
        return typed

    def changes(self) -> set[str]:
        """Unlike `changed_data`, with what the provider filled in and without the fields that it hid."""
        return {name for name, was in self.stored.items() if self.cleaned_data.get(name) != was}

    def _moved(self, side: str) -> bool:
        return bool(set(SERVER_FIELDS[side]) & self.changes())

    def _set(self, values: dict[str, Any]) -> None:
        for name, value in values.items():
            self.errors.pop(name, None)  # Nobody could see it, since the field is hidden.
            self.cleaned_data[name] = value

    def _check_server(self, side: str) -> None:
        host, port, security = (self.cleaned_data.get(name) for name in SERVER_FIELDS[side])
        if not host or port is None:
            return
        try:
            _check_name(host)
            guard.check_as_written(host, port)
        except Refused as refusal:
            self.add_error(f"{side}_host", str(refusal))
            return
        in_the_clear = security == Mailbox.Security.NONE and not _is_this_machine(host)
        if in_the_clear and not self.cleaned_data["unencrypted"]:
            words = f"{host} is not this machine. Choose TLS or STARTTLS, or accept the risk below."
            self.add_error(f"{side}_security", words)

    def _clean_password(self) -> None:
        self._set({"sign_in": Mailbox.SignIn.PASSWORD, **dict.fromkeys([*APP, "tenant"], "")})
        if self.data.get("password", "").strip():
            return
        if self.instance._state.adding or self.instance.uses_oauth:
            self.add_error("password", "Type the password. It is never kept on the page.")
        elif self.instance.password and any(map(self._moved, SERVER_FIELDS)):
            self.add_error("password", "A server's settings have changed, so type the password again.")
        else:
            self._set({"password": self.instance.password})

    def _clean_app(self, provider: Provider) -> None:
        typed = self.cleaned_data
        self._set({"sign_in": Mailbox.SignIn.OAUTH, "password": ""})
        if not provider.has_tenants:
            self._set({"tenant": ""})
        if oauth.operator_setting(typed["provider"], "CLIENT_ID") and not typed["own_app"]:
            self._set(dict.fromkeys(APP, ""))
            return
        for name in APP:
            if typed.get(name) == "":
                self.add_error(name, f"Copy this from the app that you registered with {provider.name}.")


def _check_name(host: str) -> None:
    try:
        ip_address(host)
    except ValueError:
        if not re.fullmatch(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?", host):
            raise Refused("Give the server's name alone, such as mail.example.com.") from None


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
