import zoneinfo
from functools import cache
from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.db.models import QuerySet

from connect_site.workspaces.models import User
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


class NewPasswordField(forms.CharField):
    def __init__(self, label: str = "Password") -> None:
        super().__init__(
            label=label,
            strip=False,
            validators=[validate_password],
            help_text="At least 10 characters.",
            widget=forms.PasswordInput({"autocomplete": "new-password"}),
        )


class FirstRunForm(WorkspaceForm):
    name = forms.CharField(label="Your name", max_length=200)
    email = forms.EmailField(label="Your email address", max_length=254)
    password = NewPasswordField()


class JoinForm(Form):
    name = forms.CharField(label="Your name", max_length=200)
    password = NewPasswordField()


class ForgottenForm(Form):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "username"}))


class ResetForm(Form):
    password = NewPasswordField("New password")


class ChangePasswordForm(Form):
    current = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    password = NewPasswordField("New password")


class RemovalForm(Form):
    heir = forms.ModelChoiceField(
        User.objects.none(), label="Hand their threads and open follow-ups to", empty_label=None
    )

    def __init__(self, *args: Any, others: QuerySet[User], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["heir"].queryset = others  # type: ignore[attr-defined]
