from typing import Any

from django import forms
from django.utils.text import Truncator

from autonomy.models import Offer
from connect_site.workspaces.pages import Form
from knowledge.sources import LONGEST_TITLE
from mail.models import Thread
from memory import keeping
from memory.models import Tier

LONGEST_TEXT = 20_000
_WORDS = {  # The heading, the text's label, and the button.
    "knowledge": ("Add this to your knowledge?", "Answer", "Add to knowledge"),
    "correction": ("Correct this Fact?", "It would say", "Correct the Fact"),
    "manner": ("Remember this manner?", "Memory", "Remember it"),
}


class OfferForm(Form):
    question = forms.CharField(
        max_length=LONGEST_TITLE, required=False, widget=forms.Textarea({"rows": 1, "dir": "auto"})
    )
    text = forms.CharField(max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 2, "dir": "auto"}))
    tier = forms.TypedChoiceField(label="Applies", coerce=lambda value: Tier(int(value)))

    def __init__(self, offer: Offer, data: Any = None) -> None:
        initial = {"question": offer.question, "text": offer.text}
        super().__init__(data, auto_id=f"offer-{offer.pk}-%s", initial=initial)
        self.offer, self.thread = offer, offer.reply.thread if offer.reply else None
        self.title, self.fields["text"].label, self.button = _WORDS[offer.kind]
        self.closes_gap = bool(offer.open_gap)
        if offer.kind != Offer.Kind.KNOWLEDGE or not (offer.question or self.closes_gap):
            del self.fields["question"]
            if offer.kind == Offer.Kind.KNOWLEDGE:
                self.fields["text"].label = "Text"
        elif not offer.question:
            self.fields["question"].help_text = "To close the gap too, put the question as anybody might."
        if offer.kind == Offer.Kind.MANNER and self.thread:
            tier: Any = self.fields["tier"]
            tier.choices = self._tiers(self.thread)
            self.fields["text"].help_text = f"Directive: {', '.join(keeping.tags_kept(offer.text))}"
        else:
            del self.fields["tier"]

    def _tiers(self, thread: Thread) -> list[tuple[int, str]]:
        """Narrowest first. Staff and managers may both keep memory at every tier."""
        scopes: list[tuple[keeping.Scope, str]] = [
            (thread.contact, f"For {thread.contact}"),
            (thread.mailbox, f"For mail to {thread.mailbox}"),
            (thread.channel, f"For the {thread.channel} channel"),
            ("", "For everyone"),
        ]
        choices = []
        for scope, label in scopes:
            row = keeping.as_kept(self.offer.workspace, self.offer.text, scope, key=self.offer.key)
            if not row._state.adding:
                row.refresh_from_db(fields=["text", "tags"])
                label += f", in place of “{Truncator(row.text or ', '.join(row.tags)).chars(60)}”"
            choices.append((row.tier, label))
        return choices


def forms_for(offers: Any) -> list[OfferForm]:
    related = offers.select_related(
        "workspace", "reply__thread__contact", "reply__thread__mailbox", "asking__gap", "fact"
    )
    unread = ("reply__text", "reply__words", "asking__gap__embedding", "fact__embedding", "fact__words")
    return [OfferForm(offer) for offer in related.defer(*unread)]
