from typing import Any

from django import forms
from unfold.widgets import (
    UnfoldAdminIntegerFieldWidget,
    UnfoldAdminSelectWidget,
    UnfoldAdminTextareaWidget,
    UnfoldAdminTextInputWidget,
    UnfoldBooleanWidget,
)

from connect_site.workspaces.models import Workspace
from connect_site.workspaces.pages import Form
from mail.models import Contact, Mailbox
from mail.terms import Channel
from memory.tags import ALLOW, LANGUAGES, RESTRAINTS, VALUED, split_tag

LONGEST_PHRASE = 180


def _switch(label: str, help_text: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False, widget=UnfoldBooleanWidget)


class MemoryForm(forms.ModelForm):
    """Each directive has a control of its own, so none can be mistyped."""

    review = _switch("Review", "Every draft is held for a person.")
    escalate = _switch("Escalate", "Every mail is escalated.")
    block = _switch("Block", "No draft and no automatic mail. The message shows in the inbox as blocked.")
    allow = _switch("Allow", "Lifts a review, escalate or block that is set at a wider tier.")
    never_say = forms.CharField(
        required=False,
        widget=UnfoldAdminTextareaWidget({"rows": 2}),
        help_text="One phrase a line. A draft that says one is held.",
    )
    max_words = forms.IntegerField(
        label="Most words",
        required=False,
        min_value=1,
        max_value=99_999,
        widget=UnfoldAdminIntegerFieldWidget,
        help_text="A longer draft is held.",
    )
    language = forms.ChoiceField(
        required=False,
        choices=[("", "The customer's own"), *sorted(LANGUAGES.items(), key=lambda pair: pair[1])],
        widget=UnfoldAdminSelectWidget,
        help_text="A draft in another language is held.",
    )
    tone = forms.RegexField(
        rf"^{VALUED['tone'][0]}\Z",
        required=False,
        strip=True,
        max_length=40,
        widget=UnfoldAdminTextInputWidget,
        help_text="One word, such as friendly or formal.",
        error_messages={"invalid": "Give one word, such as friendly or formal."},
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        tags = [split_tag(tag) for tag in self.instance.tags]
        for name, value in reversed(tags):  # Of two languages or tones, the first is the one in force.
            self.initial[name.replace("-", "_")] = value.lower() or True
        self.initial["never_say"] = "\n".join(value for name, value in tags if name == "never-say")

    def clean_never_say(self) -> list[str]:
        phrases = [line.strip() for line in self.cleaned_data["never_say"].splitlines() if line.strip()]
        if any(len(phrase) > LONGEST_PHRASE for phrase in phrases):
            raise forms.ValidationError(
                f"A phrase has at most {LONGEST_PHRASE} characters. Put one on each line."
            )
        return list(dict.fromkeys(phrases))

    def clean(self) -> dict[str, Any]:
        super().clean()
        picked = self.cleaned_data
        self.instance.tags = [
            *(name for name in (*RESTRAINTS, ALLOW) if picked.get(name)),
            *(f"never-say:{phrase}" for phrase in picked.get("never_say", [])),
            *(
                f"{name}:{str(value).lower()}"
                for name in ("max-words", "language", "tone")
                if (value := picked.get(name.replace("-", "_")))
            ),
        ]
        if not self.errors and not self.instance.tags and not picked["text"]:
            self.add_error("text", "Write what to remember, or choose a directive below.")
        return picked


class AppliesForm(Form):
    contact = forms.EmailField(label="Contact's address", required=False)
    mailbox = forms.ModelChoiceField(Mailbox.objects.none(), empty_label=None)
    channel = forms.ChoiceField(choices=Channel.choices)

    def __init__(self, *args: Any, workspace: Workspace, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.workspace = workspace
        self.fields["contact"].widget.attrs["placeholder"] = "Anybody"
        self.fields["mailbox"].queryset = Mailbox.within(workspace).order_by("address")  # type: ignore[attr-defined]

    def clean_contact(self) -> Contact | None:
        address = self.cleaned_data["contact"].lower()
        contact = Contact.within(self.workspace).filter(address=address).first() if address else None
        if address and not contact:
            raise forms.ValidationError(
                "No contact has this address. Leave it empty to see what anybody gets."
            )
        return contact
