from email.utils import getaddresses
from typing import Any

from django import forms
from django.core.validators import validate_email

from connect_site.workspaces.pages import Form
from connect_site.workspaces.scoping import MemberRequest
from mail.models import Mailbox

MOST_CC = 20


class Reply(Form):
    text = forms.CharField(required=False)
    seen = forms.IntegerField(required=False, min_value=1, max_value=10**6)
    cc = forms.CharField(required=False, max_length=5000)

    def clean_cc(self) -> list[str]:
        typed = self.cleaned_data["cc"].replace(";", ",").strip(", ")
        addresses = [address.lower() for _, address in getaddresses([typed])] if typed else []
        for address in addresses:
            try:
                validate_email(address)
            except forms.ValidationError:
                raise forms.ValidationError(f"Cc: “{address or typed}” is not an address.") from None
        if len(addresses) > MOST_CC or any(len(address) > 254 for address in addresses):
            raise forms.ValidationError(f"Cc takes up to {MOST_CC} addresses of ordinary length.")
        return addresses


class NewMail(Form):
    mailbox: Any = forms.ModelChoiceField(None, label="From", empty_label=None)
    address = forms.EmailField(label="To", max_length=254, widget=forms.EmailInput({"autofocus": True}))
    subject = forms.CharField(max_length=200)

    def __init__(self, request: MemberRequest) -> None:
        super().__init__(request.POST or None)
        fields: Any = self.fields
        fields["mailbox"].queryset = (
            Mailbox.within(request.workspace).filter(connected=True).order_by("address")
        )
