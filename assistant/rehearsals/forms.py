import re
from typing import Any

from django import forms

from connect_site.ai.chat import chat_for
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.pages import Form
from mail.models import Mailbox

LONGEST_NAME = 200
ADDRESS_OR_DOMAIN = re.compile(r"(?:[^@\s]*@)?[\w-]+(?:\.[\w-]+)+")


class StartForm(Form):
    source = forms.ChoiceField(
        label="Which mail?",
        choices={"files": "Files that I upload", "history": "The mailbox's imported history"},
        initial="files",
        widget=forms.RadioSelect,
    )
    listing = forms.JSONField(required=False, widget=forms.HiddenInput)  # Of the files, by the script.
    mailbox = forms.ModelChoiceField(Mailbox.objects.none(), empty_label=None, label="As mail to")
    staff_addresses = forms.CharField(
        label="Other addresses that staff wrote from",
        required=False,
        max_length=1000,
        help_text="Addresses or domains. Your mailboxes and their domains already count as staff's.",
    )
    writer = forms.ChoiceField(label="Who drafts?", widget=forms.RadioSelect, initial="model")

    def __init__(self, workspace: Workspace, data: Any) -> None:
        super().__init__(data)
        fields: Any = self.fields
        fields["mailbox"].queryset = Mailbox.within(workspace).order_by("created_at")
        if not fields["mailbox"].queryset.exists():
            del fields["mailbox"], fields["source"]
            fields["staff_addresses"].label = "Addresses that staff wrote from"
            fields[
                "staff_addresses"
            ].help_text = "Addresses or domains. Their mail counts as staff's replies."
        if chat := chat_for(workspace):
            fields["writer"].choices = {
                "model": f"Your chat model, {chat.model}",
                "builtin": "The built-in writer, which is free",
            }
            fields["writer"].help_text = (
                "The chat model is sent each customer's mail, and every call is paid for. "
                "It comes out of the same monthly budget as real mail."
            )
        else:
            del fields["writer"]

    def clean_listing(self) -> list[tuple[str, int]]:
        try:
            return [(_name(name), int(size)) for name, size in self.cleaned_data["listing"] or []]
        except (TypeError, ValueError, OverflowError):
            raise forms.ValidationError("Reload the page, and choose the files again.") from None

    def clean_staff_addresses(self) -> list[str]:
        entries: list[str] = re.findall(r"[^\s,;]+", self.cleaned_data["staff_addresses"].lower())
        if wrong := next((one for one in entries if not ADDRESS_OR_DOMAIN.fullmatch(one)), None):
            raise forms.ValidationError(f"“{wrong}” is not an address or a domain.")
        return entries

    @property
    def options(self) -> dict[str, Any]:
        return {
            "mailbox": self.cleaned_data.get("mailbox"),
            "staff_addresses": self.cleaned_data["staff_addresses"],
            "uses_model": self.cleaned_data.get("writer") == "model",
        }


class AnswerForm(Form):
    question = forms.CharField(max_length=500, widget=forms.TextInput({"dir": "auto"}))
    answer = forms.CharField(
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
        help_text="Write it for any customer. Connect answers from it from now on.",
    )


def _name(name: object) -> str:
    return "".join(filter(str.isprintable, str(name)))[-LONGEST_NAME:] or "A file"
