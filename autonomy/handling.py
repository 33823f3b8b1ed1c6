"""What people do to threads, short of writing to the customer."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Case, F, Value, When
from django.db.models.functions import Now
from django.utils import timezone

from autonomy import drafts
from autonomy.models import Decision, Draft, Note, Presence
from autonomy.withdrawing import withdraw_held
from connect_site.errors import Refused
from connect_site.runtime.tasks import queue
from connect_site.workspaces.models import Membership, User
from mail import leases, restoring, threads
from mail.models import Message, Thread
from mail.terms import TERMINAL_STAGES, Automation, Priority, Stage, State
from memory.keeping import keep
from memory.models import Tier

MOST_TAGS = 20
MOST_JOINS = 16
LONGEST_TAG = 40
AWAKE = Case(When(stage=Stage.SPAM, then=F("stage")), default=Value(Stage.OPEN))


def assign(thread: Thread, owner: User | None, *, by: User) -> None:
    if owner and not Membership.within(thread.workspace).filter(user=owner).exists():
        raise Refused(f"{owner} is not a member of this workspace.")
    _change(thread, "assigned" if owner else "unassigned", by, owner=owner)


def set_priority(thread: Thread, priority: int, *, by: User) -> None:
    _change(thread, f"priority_{Priority(priority).name.lower()}", by, priority=priority)


def set_automation(thread: Thread, automation: str, *, by: User) -> None:
    _change(thread, f"automation_{Automation(automation)}", by, automation=automation)


@transaction.atomic
def set_stage(thread: Thread, stage: str, *, by: User, read: bool = True) -> None:
    """Resolving a thread, or marking it as spam, discards what waits in it. Reopening brings that back."""
    thread = threads.lock(thread)
    if stage in TERMINAL_STAGES:
        if thread.drafts.filter(status=Draft.Status.RELEASED, outgoing__status="queued").exists():
            raise Refused("A mail in this thread is in the outbox. Take it back first, or let it leave.")
        if thread.messages.filter(ours=False, state=State.WAITING).exists():
            raise Refused("Connect is still working on mail in this thread. Try again in a moment.")
        drafts.dismiss(thread, by=by, read=read)
    elif thread.stage in TERMINAL_STAGES:
        last = thread.drafts.order_by("created_at").last()
        if last and last.status == Draft.Status.DISCARDED:
            drafts.undo(last, by=by)
    owner = thread.owner if stage in TERMINAL_STAGES else _owner_or(thread, by)
    _change(thread, f"stage_{Stage(stage)}", by, stage=stage, snoozed_until=None, owner=owner)


def snooze(thread: Thread, until: datetime | None, *, by: User) -> None:
    """Takes a thread out of the lists until then, or until the customer writes. None brings it back."""
    if until and until <= timezone.now():
        raise Refused("That time has passed. Choose a later one.")
    if until:
        _change(thread, "snoozed", by, snoozed_until=until, owner=_owner_or(thread, by))
    else:
        _change(thread, "woken", by, snoozed_until=None, stage=AWAKE)


def set_tags(thread: Thread, tags: Iterable[str], *, by: User) -> None:
    tidy = sorted({"-".join(tag.lower().lstrip("# ").split()) for tag in tags} - {""})
    if len(tidy) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in tidy):
        raise Refused(f"A thread can have {MOST_TAGS} tags of up to {LONGEST_TAG} characters.")
    _change(thread, "tagged", by, tags=tidy)


def add_note(thread: Thread, text: str, *, by: User) -> Note:
    return Note.objects.create(workspace=thread.workspace, thread=thread, text=text, by=by)


@transaction.atomic
def guide(thread: Thread, text: str, *, by: User, tier: Tier | None = None, key: str = "") -> None:
    """Redrafts a thread on a person's guidance and, if they name a tier, keeps it there as memory."""
    drafts.turn_down(thread, by=by)
    Thread.objects.filter(pk=thread.pk).update(guidance=text)
    Note.objects.create(workspace=thread.workspace, thread=thread, text=text, by=by, is_guidance=True)
    if tier is not None:
        keep(text, tier, thread, key=key)


@transaction.atomic
def merge(thread: Thread, into: Thread, *, by: User | None) -> None:
    if thread == into or thread.contact_id != into.contact_id:
        raise Refused(
            "Only two threads of the same contact can be merged, or one customer would read another's."
        )
    both = [threads.lock(one) for one in sorted((thread, into), key=lambda one: one.pk)]
    if any(one.merged_into_id for one in both):
        raise Refused("One of these threads has already been merged.")
    if any(one.lease or one.drafts.filter(status=Draft.Status.RELEASED).exists() for one in both):
        raise Refused("Connect is drafting or sending in one of these threads. Try again in a moment.")
    held = list(Draft.objects.filter(thread__in=both, status=Draft.Status.HELD).order_by("created_at"))
    held.sort(key=lambda draft: bool(draft.latest().by))  # The last one is kept: a person's, or the newer.
    if len(held) == 2:
        withdraw_held(held[0], code="merged", by=by)
    for related in (thread.drafts, thread.messages, thread.notes, thread.follow_ups):
        related.update(thread=into)
    Thread.objects.filter(merged_into=thread).update(merged_into=into)
    _change(thread, "merged", by, merged_into=into, state="", stage=Stage.RESOLVED, snoozed_until=None)
    Thread.objects.filter(pk=into.pk).update(
        priority=min(one.priority for one in both),
        stage=min((one.stage for one in both), key=Stage.values.index),
        tags=sorted({tag for one in both for tag in one.tags}),
        owner=into.owner or thread.owner,
        automation=max((one.automation for one in both), key=Automation.values.index),
        snoozed_until=None,
    )
    if held and (uncovered := list(into.messages.filter(state=State.HELD).exclude(drafts=held[-1]))):
        held[-1].messages.add(*uncovered)  # One reply answers all of it.
        if not held[-1].latest().by:
            drafts.redraft(into, by=by)
    leases.wake_for(into)


def join(thread_id: UUID, into_id: UUID, attempt: int = 0) -> None:
    """The task that merges two threads which a mail has shown to be one conversation."""
    found = Thread.objects.filter(pk__in=[thread_id, into_id]).order_by("created_at")
    both = list(dict.fromkeys(one.merged_into or one for one in found))
    try:
        if len(both) == 2:
            merge(both[1], both[0], by=None)
    except Refused:  # One of them is being worked.
        if attempt < MOST_JOINS:
            queue(threads.JOIN, thread_id, into_id, attempt + 1, delay=timedelta(seconds=2**attempt))


def restore(message: Message, *, by: User) -> None:
    thread = restoring.restore(message).thread
    assert thread
    Decision.log(thread, Decision.Outcome.RESTORED, by=by)


def sweep() -> None:
    Thread.objects.filter(snoozed_until__lte=Now()).update(snoozed_until=None, stage=AWAKE)
    Presence.objects.filter(seen_at__lt=timezone.now() - Presence.LASTS).delete()


def _owner_or(thread: Thread, user: User) -> User | None:
    """A thread that needs no reply is in nobody's list unless it has an owner."""
    return thread.owner or (user if Membership.within(thread.workspace).filter(user=user).exists() else None)


@transaction.atomic
def _change(thread: Thread, what: str, by: User | None, **fields: Any) -> None:
    if Thread.objects.filter(pk=thread.pk).exclude(**fields).update(**fields):
        Decision.log(thread, Decision.Outcome.CHANGED, code=what, by=by)
