"""What may have changed between a draft's release and the moment that it leaves."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from django.db.models import F, Min, QuerySet
from django.utils import timezone

from autonomy.gates import Case, Code, Hold, rules
from autonomy.models import Citation, Draft, Outgoing, Policy
from autonomy.terms import TurnKind
from autonomy.trust import budget
from connect_site.runtime import pause
from connect_site.workspaces.models import User
from knowledge.disagreements import disagreeing
from knowledge.models import Fact
from knowledge.search import searchable
from mail.contacting import why_not_contact
from mail.models import Message, Thread
from mail.terms import State

logger = logging.getLogger(__name__)

OLDEST_MESSAGE = timedelta(days=3)
MOST_AUTOMATIC_MAILS = 5  # To one address in 24 hours, whatever the thread.


def recheck(outgoing: Outgoing, thread: Thread) -> Hold | None:
    """The caller holds the locks on the contact and the thread."""
    try:
        checks = BY_PERSON if outgoing.by else ACKNOWLEDGEMENT if outgoing.draft.aside else AUTOMATIC
        holds = (check(outgoing, thread) for check in checks)
        return next(filter(None, holds), None)
    except Exception:
        logger.exception("A check before sending raised")
        return Hold(Code.GATE_ERROR, "A check just before sending failed with an error, so the draft is held")


def why_not_send(draft: Draft, *, by: User | None) -> str:
    """Only a person can tell whether somebody who unsubscribed has asked for this reply."""
    answering = by and not by.is_key and draft.messages.exists()
    asked = [draft.thread.contact.address] if answering else []
    return why_not_contact(draft.workspace, draft.recipients, asked=asked, automatic=not by)


def predate_restore(messages: Iterable[Message]) -> bool:
    """By either clock, since the mail server's may be ahead of ours."""
    arrivals = [min(message.received_at, message.created_at) for message in messages]
    return bool(arrivals) and pause.is_in_doubt(min(arrivals))


def before_restore(outgoing: Outgoing, thread: Thread) -> Hold | None:
    about = _about(outgoing, thread).only("received_at", "created_at", "thread")
    return rules.BEFORE_RESTORE if pause.is_paused() or predate_restore(about) else None


def no_contact(outgoing: Outgoing, thread: Thread) -> Hold | None:
    why = why_not_send(outgoing.draft, by=outgoing.by)
    return Hold(Code.NO_CONTACT, why) if why else None


def person_replied(outgoing: Outgoing, thread: Thread) -> Hold | None:
    since = outgoing.draft.messages.aggregate(first=Min("created_at"))["first"]
    replies = thread.messages.filter(ours=True, aside=False, created_at__gte=since)
    if replies.exclude(state=State.IMPORTED).exclude(outgoing__by=None, outgoing__isnull=False):
        return Hold(Code.PERSON_REPLIED, "A person has replied since this mail arrived")
    return None


def overtaken(outgoing: Outgoing, thread: Thread) -> Hold | None:
    """Somebody answered from their own mail program. Whoever has been told so may still send this."""
    outside = thread.messages.filter(ours=True, outgoing=None, state=State.SENT)
    draft = outgoing.draft
    if (
        not draft.aside
        and draft.code != Code.PERSON_REPLIED
        and outside.filter(created_at__gt=draft.created_at)
    ):
        return Hold(Code.PERSON_REPLIED, "Somebody has just answered from their own mail program")
    return None


def answered_before(outgoing: Outgoing, thread: Thread) -> Hold | None:
    """A gateway that adds a footer makes a second copy of one mail, with the same Message-ID."""
    ids = outgoing.draft.messages.exclude(message_id="").values("message_id")
    copies = Message.objects.filter(thread__contact=thread.contact, message_id__in=ids, reply__isnull=False)
    if copies.exists():
        return Hold(Code.ANSWERED_BEFORE, "A mail with the same Message-ID has already been answered")
    return None


def fact_changed(outgoing: Outgoing, thread: Thread) -> Hold | None:
    citations = Citation.objects.filter(sentence__revision=outgoing.revision)
    standing = citations.filter(
        version__number=F("version__fact__version"),
        version__fact__in=searchable(thread.workspace, mailbox=thread.mailbox),
    )
    facts = Fact.objects.filter(pk__in=standing.values("version__fact"))
    if standing.count() < citations.count() or disagreeing(list(facts)):
        return Hold(Code.FACT_CHANGED, "A Fact that this draft cites has changed")
    return None


def too_old(outgoing: Outgoing, thread: Thread) -> Hold | None:
    if _about(outgoing, thread).filter(received_at__lt=timezone.now() - OLDEST_MESSAGE).exists():
        return Hold(Code.TOO_OLD, f"The message is more than {OLDEST_MESSAGE.days} days old")
    return None


def too_many(outgoing: Outgoing, thread: Thread) -> Hold | None:
    lately = Outgoing.objects.filter(
        by=None,
        mail__thread__contact=thread.contact,
        mail__created_at__gte=timezone.now() - timedelta(hours=24),
    )
    if lately.count() >= MOST_AUTOMATIC_MAILS:
        return Hold(
            Code.TOO_MANY, f"{MOST_AUTOMATIC_MAILS} automatic mails have gone to this address in 24 hours"
        )
    return None


def thanks_loop(outgoing: Outgoing, thread: Thread) -> Hold | None:
    if outgoing.draft.kind == TurnKind.ACTION and thread.messages.filter(ours=True, aside=False).exists():
        return Hold(Code.THANKS_LOOP, "This would only thank the customer for answering our reply")
    return None


def switched_off(outgoing: Outgoing, thread: Thread) -> Hold | None:
    """Gates 2, 4 and 5 again, since a person may have stepped in while the agent drafted."""
    unearned = budget.hold_for(Policy.of(thread.workspace), outgoing.draft.writer)
    case = replace(_standing(thread), unearned=unearned)
    return rules.existing_customer(case) or rules.channel_off(case) or rules.paused(case)


def no_longer_held(outgoing: Outgoing, thread: Thread) -> Hold | None:
    if thread.state != State.HELD:
        return Hold(Code.PERSON_REPLIED, "A person has already dealt with this mail")
    return rules.paused(_standing(thread))


def _about(outgoing: Outgoing, thread: Thread) -> QuerySet[Message]:
    return thread.messages.filter(state=State.HELD) if outgoing.draft.aside else outgoing.draft.messages.all()


def _standing(thread: Thread) -> Case:
    return Case(
        text="",
        confidence=0,
        threshold=0,
        auto_send=Policy.of(thread.workspace).auto_sends(thread.channel),
        lead=thread.contact.lead,
        automation=thread.automation,
        stage=thread.stage,
        agent_on=thread.mailbox.agent_on,
    )


ACKNOWLEDGEMENT = (before_restore, no_contact, no_longer_held, too_old, too_many)
BY_PERSON = (no_contact, overtaken)
AUTOMATIC = (
    before_restore,
    no_contact,
    person_replied,
    answered_before,
    fact_changed,
    too_old,
    too_many,
    thanks_loop,
    switched_off,
)
