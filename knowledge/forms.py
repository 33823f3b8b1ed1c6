from typing import Any

from django import forms
from unfold.widgets import (
    UnfoldAdminRadioSelectWidget,
    UnfoldAdminTextareaWidget,
    UnfoldAdminTextInputWidget,
)

from knowledge.readers import LARGEST_FILE, SUFFIXES
from mail.models import Mailbox


class UseFields(forms.ModelForm):
    """For a model that is a `Use`."""

    mailboxes = forms.MultipleChoiceField(
        label="Only for these mailboxes",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, every mailbox uses it.",
    )
    ends_on = forms.DateField(
        label="Last day",
        required=False,
        widget=UnfoldAdminTextInputWidget({"type": "date"}),
        help_text="For holiday hours and the like. It is not used after this day.",
    )

    def __getitem__(self, name: str) -> forms.BoundField:
        # The admin tells a form its workspace only after making it.
        if name == "mailboxes" and not (field := self.fields[name]).choices:  # type: ignore[attr-defined]
            field.choices = self._mailbox_choices()  # type: ignore[attr-defined]
        return super().__getitem__(name)

    def _mailbox_choices(self) -> list[tuple[str, str]]:
        mailboxes = Mailbox.objects.filter(workspace=self.instance.workspace_id).order_by("address")
        names = dict(mailboxes.values_list("pk", "address"))
        gone = {pk: "A mailbox that is gone" for pk in self.instance.mailboxes if pk not in names}
        return [(str(pk), name) for pk, name in (names | gone).items()]


class SourceForm(UseFields):
    title = forms.CharField(max_length=500, widget=UnfoldAdminTextInputWidget)
    text = forms.CharField(
        widget=UnfoldAdminTextareaWidget({"rows": 14}),
        help_text="In whole sentences, as you would tell a customer.",
    )
    file = forms.FileField(
        label="Replace with a file",
        required=False,
        allow_empty_file=True,  # The reader says what is wrong with it.
        widget=forms.FileInput({"accept": ",".join(SUFFIXES)}),
        help_text=f"Up to {LARGEST_FILE // 2**20} MB. Corrections to its Facts are kept.",
    )


class GapForm(forms.ModelForm):
    question = forms.CharField(
        widget=UnfoldAdminTextInputWidget,
        help_text="Put it as anybody might ask it, with no personal details.",
    )
    reply = forms.CharField(
        label="Answer",
        widget=UnfoldAdminTextareaWidget({"rows": 4, "autofocus": True}),
        help_text="In whole sentences. Customers will read these words.",
    )


class DisagreementForm(forms.ModelForm):
    keep = forms.ChoiceField(
        label="Which is right?", help_text="The other is retired.", widget=UnfoldAdminRadioSelectWidget
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        facts = {"first": self.instance.first, "second": self.instance.second}
        choices = [(name, f"{fact.text} ({fact.source})") for name, fact in facts.items()]
        self.fields["keep"].choices = [*choices, ("both", "Both: they are about different things")]  # type: ignore[attr-defined]
