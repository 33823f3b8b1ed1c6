"""The customers who waited on a gap. Its answer redrafts their threads, and they are followed from there."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, TextChoices
from django.template.defaultfilters import pluralize

from autonomy import drafts
from autonomy.gates import Code
from autonomy.models import Decision, Draft, DraftFile, Revision
from autonomy.withdrawing import withdraw_held
from connect_site.workspaces.models import User
from knowledge.models import Asking, Gap
from mail import leases, threads
from mail.models import Message, Thread
from mail.terms import NEED_A_PERSON, Stage, State, Step

# Holds that find nothing wrong with the mail or its draft.
ONLY_UNSENT = (Code.CHANNEL_OFF, Code.NOT_EARNED, Code.SPOT_CHECK, Code.TOO_OLD, Code.TOO_MANY, Code.READY)


class Fate(TextChoices):
    DRAFTING = "drafting"
    HELD = "held", "Still held"
    KEPT = "kept", "Left as it was"
    READY = "ready"
    SENDING = "sending"
    SENT = "sent", "Sent by itself"
    SETTLED = "settled", "Dealt with"


_COUNTED = {
    Fate.READY: ("draft is ready", "drafts are ready"),
    Fate.SENT: ("reply was sent by itself", "replies were sent by themselves"),
    Fate.SENDING: ("is being sent", "are being sent"),
    Fate.HELD: ("is still held", "are still held"),
    Fate.KEPT: ("is being written by a person", "are being written by a person"),
    Fate.SETTLED: ("was dealt with by a person", "were dealt with by a person"),
    Fate.DRAFTING: ("is being drafted", "are being drafted"),
}


@dataclass(frozen=True)
class Waiter:
    thread: Thread
    question: str
    fate: Fate
    why: str = ""


def redraft_all(gap_id: UUID, by_id: UUID | None) -> None:
    gap = Gap.objects.filter(pk=gap_id).exclude(answer=None).select_related("answer").first()
    if gap and gap.answer:
        by = User.objects.filter(pk=by_id).first() if by_id else None
        unanswered = _askings(gap).filter(message__state__in=[State.WAITING, *NEED_A_PERSON])
        for asking in unanswered.select_related("message__thread"):
            _redraft(asking.message, gap.answer.created_at, by)


def waiters(gap: Gap) -> list[Waiter]:
    """One for each thread that was waiting when the gap was answered, those that need a person first."""
    assert gap.answer
    since = gap.answer.created_at
    decided = Decision.objects.filter(draft__messages=OuterRef("message"), created_at__gte=since)
    waited = _askings(gap).filter(
        Q(message__state__in=[State.WAITING, *NEED_A_PERSON])
        | Q(message__reply__created_at__gte=since)
        | Exists(decided)
    )
    # Read with the mail's state, or a redraft in between would show as held with no draft.
    held = Draft.objects.filter(thread=OuterRef("message__thread"), status=Draft.Status.HELD).values("pk")
    askings = list(waited.select_related("message__thread__contact").annotate(held=Subquery(held)))
    its_draft = _drafts(since).in_bulk([asking.held for asking in askings if asking.held])
    found = {}
    for asking in askings:
        if thread := asking.message.thread:
            fate = _fate(asking.message, its_draft.get(asking.held))
            found[thread] = Waiter(thread, asking.question, *fate)
    return sorted(found.values(), key=lambda one: list(Fate).index(one.fate))


def in_words(waiting: list[Waiter]) -> str:
    """Such as “7 customers were waiting; 6 drafts are ready; 1 is still held”."""
    if not (customers := len({one.thread.contact_id for one in waiting})):
        return "No customer was waiting"
    counts = Counter(one.fate for one in waiting)
    parts = [
        f"{counts[fate]:,} {words[counts[fate] > 1]}" for fate, words in _COUNTED.items() if counts[fate]
    ]
    return "; ".join([f"{customers:,} customer{pluralize(customers, ' was,s were')} waiting", *parts])


@transaction.atomic
def _redraft(message: Message, since: datetime, by: User | None) -> None:
    assert message.thread
    thread = threads.lock(message.thread)
    held = _drafts(since).filter(thread=thread, status=Draft.Status.HELD).first()
    if held and (held.by_a_person or held.seen_since or held.trigger):  # A redraft would forget the trigger.
        return
    if drafts.draftable(thread).filter(pk=message.pk).exists():
        if held:  # Now, and not when the new one is ready, or an edit made in between would be replaced.
            withdraw_held(held, code="redrafted")
        drafts.redraft(thread, by=by)
    elif thread.lease and leases.unworked().filter(pk=message.pk).update(step="", attempts=0):
        # A worker has it, and may have searched before the answer was there. Its result will not count.
        Thread.objects.filter(pk=thread.pk).update(lease=None, leased_until=None)
        leases.wake_for(thread)


def _askings(gap: Gap) -> QuerySet[Asking]:
    in_a_thread = gap.askings.exclude(message__thread=None).exclude(message__thread__stage=Stage.SPAM)
    return in_a_thread.defer("message__text", "message__words").order_by("created_at")


def _drafts(since: datetime) -> QuerySet[Any]:
    edited = Exists(Revision.objects.filter(draft=OuterRef("pk"), by__isnull=False))
    attached = Exists(DraftFile.objects.filter(draft=OuterRef("pk")))
    return Draft.objects.annotate(
        by_a_person=edited | attached | Q(writer="") | ~Q(cc=[]),
        # It was written with the answer at hand, or somebody has since chosen to keep it.
        seen_since=Exists(Decision.objects.filter(draft=OuterRef("pk"), created_at__gte=since)),
    )


def _fate(message: Message, held: Any) -> tuple[Fate, str]:
    if message.state == State.ANSWERED_AUTOMATICALLY:
        return Fate.SENT, ""
    if message.state == State.WAITING and message.step == Step.SEND:
        return Fate.SENDING, message.reason
    if held and held.by_a_person and message.state in (State.WAITING, *NEED_A_PERSON):
        return Fate.KEPT, "Somebody has worked on its draft, so Connect did not replace it"
    if message.state == State.WAITING:
        return Fate.DRAFTING, ""
    if message.state not in NEED_A_PERSON:
        return Fate.SETTLED, message.get_state_display()
    if not held or held.trigger or message.state != State.HELD:
        return Fate.HELD, message.reason
    if not held.seen_since or held.status != Draft.Status.HELD:  # The latter if it has just been replaced.
        return Fate.DRAFTING, ""
    holds = [{"code": held.code, "reason": held.reason}, *held.holds]
    fault = next((hold["reason"] for hold in holds if hold["code"] not in ONLY_UNSENT), "")
    return (Fate.HELD, fault) if fault else (Fate.READY, held.reason)
