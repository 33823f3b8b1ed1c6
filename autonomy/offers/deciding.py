"""The doors through which a person accepts or dismisses an offer."""

from django.db import transaction

from autonomy.models import Offer
from connect_site.errors import Refused
from connect_site.workspaces.models import User
from knowledge import facts, gaps, sources
from knowledge.models import Fact, Gap
from knowledge.storing import lock_knowledge
from memory import keeping
from memory.models import Tier

# A Source's title is read as part of its Facts, so this one names no subject.
UNASKED_TITLE = "Support notes"


@transaction.atomic
def accept(offer: Offer, text: str, *, by: User, question: str = "", tier: Tier | None = None) -> str:
    """Learns `text`, which is the offer's as the person left it. Returns what to tell them."""
    _decide(offer, Offer.Status.ACCEPTED, by)
    if not text.strip():
        raise Refused("There is nothing to learn. Type the text, or dismiss the offer.")
    if offer.kind == Offer.Kind.CORRECTION:
        return _correct(offer, text, by)
    if offer.kind == Offer.Kind.MANNER:
        return _remember(offer, text, tier)
    if not question.strip():
        sources.add_text(offer.workspace, UNASKED_TITLE, text)
    elif gap := Gap.objects.filter(askings__in=[offer.asking_id], answer=None).first():
        gaps.answer(gap, question, text, by=by)
        return "Added to your knowledge, and the gap is closed."
    else:
        sources.add_answer(offer.workspace, question, text)
    return "Added to your knowledge."


@transaction.atomic
def dismiss(offer: Offer, *, by: User) -> None:
    _decide(offer, Offer.Status.DISMISSED, by)


def _decide(offer: Offer, status: Offer.Status, by: User) -> None:
    if not Offer.objects.filter(pk=offer.pk, status=Offer.Status.OPEN).update(status=status, decided_by=by):
        offer.refresh_from_db()
        raise Refused(f"Already {offer.status} by {offer.decided_by or 'a colleague'}.")


def _correct(offer: Offer, text: str, by: User) -> str:
    lock_knowledge(offer.workspace_id)
    fact = Fact.objects.filter(pk__in=[offer.fact_id]).first()
    if not fact or fact.version != offer.fact_version:
        raise Refused("This Fact has changed since the offer was made, so nothing was corrected.")
    facts.correct(fact, text, by=by)
    return "The Fact is corrected."


def _remember(offer: Offer, text: str, tier: Tier | None) -> str:
    if tier is None or not offer.reply or not offer.reply.thread:
        raise Refused("Choose whom to remember it for.")
    keeping.keep(text, tier, offer.reply.thread, key=offer.key)
    return "Kept in memory."
