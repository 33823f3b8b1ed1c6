import re
from dataclasses import asdict
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from autonomy.claims import Claim
from autonomy.gates import Case, Code, evidence
from autonomy.models import Decision, Draft, FollowUp, Outgoing, Revision
from autonomy.terms import Verdict
from autonomy.withdrawing import withdraw_held
from connect_site.errors import Refused
from connect_site.workspaces.models import Membership, Role, User
from mail import threads
from mail.models import Thread
from mail.terms import NEED_A_PERSON, Stage, State

SATURDAY = 5
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
CLOSE_OF_DAY = 17


@transaction.atomic
def add(thread: Thread, promise: str, *, owner: User, due_at: datetime | None = None) -> FollowUp:
    """Gives a promise an owner. Unless told otherwise, it is due when the promise says."""
    thread = threads.lock(thread)
    due_at = due_at or due_time(promise, timezone.localtime(timezone=thread.workspace.zone))
    follow_up = thread.follow_ups.filter(promise=promise, done_at=None).first() or FollowUp.objects.create(
        workspace=thread.workspace, thread=thread, promise=promise, owner=owner, due_at=due_at
    )
    Thread.objects.filter(pk=thread.pk, stage=Stage.RESOLVED).update(stage=Stage.WAITING)
    if draft := thread.drafts.filter(status=Draft.Status.HELD).first():
        _lift_promise_hold(draft)
    return follow_up


@transaction.atomic
def finish(follow_up: FollowUp, *, by: User) -> None:
    thread = threads.lock(follow_up.thread)
    if not FollowUp.objects.filter(pk=follow_up.pk, done_at=None).update(done_at=timezone.now()):
        raise Refused("This follow-up is already done.")
    for reminder in follow_up.drafts.filter(status=Draft.Status.HELD):
        withdraw_held(reminder, code="follow_up_done", by=by)
    Decision.log(thread, Decision.Outcome.CHANGED, code="follow_up_done", by=by)
    resolve_if_finished(thread)


def settle_promises(outgoing: Outgoing) -> None:
    """A reply that has left closes the follow-up it was written for. Its sender owns what it promises."""
    FollowUp.objects.filter(drafts=outgoing.draft, done_at=None).update(done_at=timezone.now())
    thread = outgoing.draft.thread
    if owner := _person_for(thread) if outgoing.by and outgoing.by.is_key else outgoing.by:
        for promise in unowned_promises(outgoing.revision):
            add(thread, promise, owner=owner)


def unowned_promises(revision: Revision) -> list[str]:
    owned = revision.draft.thread.follow_ups.filter(done_at=None).values("promise")
    return list(
        revision.sentences.filter(promise=True).exclude(text__in=owned).values_list("text", flat=True)
    )


def due_time(promise: str, now: datetime) -> datetime:
    """The end of the day that a promise names, or else of the next working day."""
    words = promise.lower()
    if named := [index for index, day in enumerate(WEEKDAYS) if day in words]:
        days = (named[0] - now.weekday()) % 7 or 7
    elif re.search(r"\b(today|tonight|this (morning|afternoon|evening))\b", words):
        days = 0
    elif "tomorrow" in words:
        days = 1
    elif within := re.search(r"\b(?:in|within) (\d{1,2}) (working |business )?days", words):
        days = _days_until(int(within[1]), now) if within[2] else int(within[1])
    else:
        days = _days_until(1, now)
    due = (now + timedelta(days=days)).replace(hour=CLOSE_OF_DAY, minute=0, second=0, microsecond=0)
    return max(due, now + timedelta(hours=1))


def _days_until(working_days: int, now: datetime) -> int:
    ahead = [days for days in range(1, 3 * working_days + 1) if (now.weekday() + days) % 7 < SATURDAY]
    return ahead[working_days - 1] if working_days else 0


def resolve_if_finished(thread: Thread) -> None:
    """Resolves a thread in which no mail waits, unless a follow-up is open. The caller holds its lock."""
    if Thread.objects.filter(pk=thread.pk, state__in=[State.WAITING, *NEED_A_PERSON]).exists():
        return
    stage = Stage.WAITING if thread.follow_ups.filter(done_at=None).exists() else Stage.RESOLVED
    Thread.objects.filter(pk=thread.pk).exclude(stage=Stage.SPAM).update(stage=stage)


def _person_for(thread: Thread) -> User | None:
    """Who keeps an API key's promises: the thread's owner, or else the manager of longest standing."""
    managers = Membership.within(thread.workspace).filter(role=Role.MANAGER).order_by("created_at")
    return thread.owner or next((one.user for one in managers[:1]), None)


def _lift_promise_hold(draft: Draft) -> None:
    """No Fact can support a promise, so one that has an owner stops counting as unsupported too."""
    revision = draft.latest()
    if Code.PROMISE not in draft.hold_codes or unowned_promises(revision):
        return
    invented = revision.sentences.filter(verdict=Verdict.UNSUPPORTED, promise=False)
    claims = tuple(Claim(one.text, Verdict.UNSUPPORTED, one.why) for one in invented)
    still = evidence.unsupported(Case("", 0, 0, auto_send=False, claims=claims))
    for result in draft.gates:
        if result["hold"] and result["hold"]["code"] in (Code.PROMISE, Code.UNSUPPORTED):
            result["hold"] = asdict(still) if still and result["hold"]["code"] == Code.UNSUPPORTED else None
    ready = {"code": Code.READY, "reason": "The promise has an owner - yours to send"}
    first = next(iter(draft.holds), ready)
    why = {"code": first["code"], "reason": first["reason"]}
    Draft.objects.filter(pk=draft.pk).update(gates=draft.gates, **why)
    draft.messages.filter(state=State.HELD).update(**why)
