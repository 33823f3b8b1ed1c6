"""Waiting messages are the queue. A worker leases a thread, and its result counts only while that holds."""

import random
import uuid
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Now

from connect_site.runtime.advisory import lock_until_commit
from connect_site.runtime.places import places
from connect_site.runtime.tasks import wake
from mail import threads
from mail.models import Message, Thread
from mail.terms import OVER_ALLOWANCE, State, Step

WORK = "assistant.tasks.work_next"
MOST_ATTEMPTS = 3


@dataclass(frozen=True)
class Lease:
    thread: Thread
    messages: tuple[Message, ...]  # All that are unanswered, oldest first, since they get one reply.

    @property
    def rows(self) -> QuerySet[Message]:
        return Message.objects.filter(pk__in=[message.pk for message in self.messages])


class _NoPlace(Exception):
    """The mail waits until a thread in hand is done, which wakes the workers again."""


def claim() -> Lease | None:
    """Leases the most urgent thread of the workspace that has fewest in hand, so no flood starves another."""
    in_hand = Counter(_in_hand().values_list("workspace", flat=True))
    workspaces = list(_claimable().values_list("workspace", flat=True).distinct())
    for workspace in sorted(workspaces, key=lambda one: (in_hand[one], random.random())):
        next_up = _claimable().filter(workspace=workspace).order_by("thread__priority", "received_at")
        for pk in next_up.values_list("thread", flat=True)[:20]:
            try:
                if lease := _lease(pk):
                    return lease
            except _NoPlace:
                break
    return None


def end(lease: Lease) -> Thread | None:
    """Ends a lease, inside the transaction that records its result.

    Returns the locked thread, or None if the result is stale: the lease ran out, the customer wrote again
    or a person stepped in.
    """
    thread = threads.lock(lease.thread)
    if thread.lease != lease.thread.lease:
        return None
    _free(thread)
    unchanged = [(one.pk, one.state) for one in _unanswered(thread)] == [
        (m.pk, m.state) for m in lease.messages
    ]
    unworked().filter(thread=thread).update(step="", attempts=0)
    if unchanged and not _sending().filter(thread=thread).exists():
        return thread
    wake_for(thread)
    return None


def sweep() -> None:
    """Frees the leases of workers that died, and wakes workers for mail whose task was lost."""
    gone = Q(leased_until__lt=Now()) | ~Q(leased_by__in=RawSQL("SELECT pid FROM pg_stat_activity", []))
    for thread in Thread.objects.filter(gone, lease__isnull=False):
        with transaction.atomic():
            if threads.lock(thread).lease != thread.lease:
                continue
            _free(thread)
            unworked().filter(thread=thread, attempts__gte=MOST_ATTEMPTS).update(
                state=State.FAILED,
                code="crashed",
                reason=f"Work on this mail was cut short {MOST_ATTEMPTS} times, so it needs a person",
                step="",
            )
    wake_if_waiting()


def wake_for(thread: Thread) -> None:
    if unworked().filter(thread=thread).exists():
        wake(WORK)


def wake_if_waiting() -> None:
    if mail_is_waiting():
        wake(WORK)


def mail_is_waiting(**where: object) -> bool:
    """Whether a free worker has mail to take up."""
    any_waits = Message.objects.filter(state=State.WAITING, **where).exists()  # Quicker than the whole test.
    return any_waits and _claimable().filter(**where).exists()


def unworked() -> QuerySet[Message]:
    return Message.objects.filter(state=State.WAITING, ours=False).exclude(
        Q(step=Step.SEND) | Q(code=OVER_ALLOWANCE)
    )


def _sending() -> QuerySet[Message]:
    return Message.objects.filter(state=State.WAITING, step=Step.SEND)


def _claimable() -> QuerySet[Message]:
    # A reply in the outbox is settled first: it either leaves or is withdrawn to be drafted with the rest.
    return unworked().filter(~Exists(_sending().filter(thread=OuterRef("thread"))), thread__lease=None)


@transaction.atomic
def _lease(pk: uuid.UUID) -> Lease | None:
    thread = threads.lock(Thread(pk=pk))
    if not _claimable().filter(thread=thread).update(attempts=F("attempts") + 1, step=Step.TRIAGE):
        return None
    if not _has_a_place(thread):
        raise _NoPlace
    thread.lease = uuid.uuid4()
    thread.leased_until = Now() + timedelta(seconds=settings.CONNECT_TASK_TIMEOUT + 10)
    thread.leased_by = RawSQL("pg_backend_pid()", [])
    thread.save(update_fields=["lease", "leased_by", "leased_until"])
    return Lease(thread, tuple(_unanswered(thread)))


def _has_a_place(thread: Thread) -> bool:
    """With all places taken, a worker that stands by takes it if its workspace has none as urgent in hand."""
    most = places()
    lock_until_commit("places")
    if most is None or _in_hand().count() < most:
        return True
    return not _in_hand().filter(workspace=thread.workspace_id, priority__lte=thread.priority).exists()


def _in_hand() -> QuerySet[Thread]:
    return Thread.objects.filter(lease__isnull=False)


def _unanswered(thread: Thread) -> QuerySet[Message]:
    unanswered = thread.messages.filter(ours=False, state__in=[State.WAITING, State.HELD])
    return unanswered.order_by("received_at", "created_at")


def _free(thread: Thread) -> None:
    Thread.objects.filter(pk=thread.pk).update(lease=None, leased_until=None)
