from typing import Any

from django import forms
from unfold.widgets import (
    UnfoldAdminRadioSelectWidget,
    UnfoldAdminTextareaWidget,
    UnfoldAdminTextInputWidget,
)

from connect_site.errors import Refused
from knowledge.readers import LARGEST_FILE, SUFFIXES, text_of


class SourceForm(forms.ModelForm):
    title = forms.CharField(required=False, max_length=500, widget=UnfoldAdminTextInputWidget)
    text = forms.CharField(
        required=False,
        widget=UnfoldAdminTextareaWidget({"rows": 14}),
        help_text="In whole sentences, as you would tell a customer.",
    )
    file = forms.FileField(
        label="Or a file",
        required=False,
        widget=forms.FileInput({"accept": ",".join(SUFFIXES)}),
        help_text=f"{', '.join(SUFFIXES)}; up to {LARGEST_FILE // 2**20} MB. It replaces the text above.",
    )

    def clean_file(self) -> Any:
        if upload := self.cleaned_data["file"]:
            self.cleaned_data["file_content"] = upload.read(LARGEST_FILE + 1)
            try:
                self.cleaned_data["file_text"] = text_of(upload.name, self.cleaned_data["file_content"])
            except Refused as refusal:
                raise forms.ValidationError(str(refusal)) from refusal
        return upload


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


class ConflictForm(forms.ModelForm):
    keep = forms.ChoiceField(
        label="Which is right?", help_text="The other is retired.", widget=UnfoldAdminRadioSelectWidget
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        facts = {"first": self.instance.first, "second": self.instance.second}
        choices = [(name, f"{fact.text} ({fact.source})") for name, fact in facts.items()]
        self.fields["keep"].choices = [*choices, ("both", "Both: they are about different things")]  # type: ignore[attr-defined]
