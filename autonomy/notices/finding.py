"""The sweep: notes what needs somebody, and wakes a worker for each member whose mail is due."""

import uuid
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q
from django.utils import timezone

from autonomy.gates import Code
from autonomy.models import Decision, FollowUp, Notice, Outage, Standing, Subscription
from connect_site.runtime.pause import is_paused
from connect_site.runtime.tasks import queue
from connect_site.workspaces.models import Membership, Role, Workspace
from mail.models import Mailbox, Thread
from mail.models.threads import HELD

FAILING_FOR = timedelta(minutes=5)  # Mail servers restart, and the fetcher gets over that by itself.
STOPPED_FOR = timedelta(seconds=30)  # The review that stopped auto-send may be undone.
DIGEST_HOUR = 8
TURN = timedelta(minutes=15)  # After this, a task that never reported back is replaced.
BATCH = 200  # Of each kind in one sweep, so that the other sweeps are not kept waiting.
REAL = ~Q(workspace__kind=Workspace.Kind.THROWAWAY)


def sweep() -> None:
    now = timezone.now()
    _note_escalations()
    _note_follow_ups(now)
    _note_outages(now)
    _note_stops(now)
    if not is_paused():
        _wake_senders(timezone.now())


def _note_escalations() -> None:
    # `since` stays put while a thread waits, so a redraft or a second angry mail is no new occasion.
    noted = Notice.objects.filter(thread=OuterRef("thread"), since=OuterRef("thread__since"))
    waiting = Decision.objects.filter(
        REAL,
        ~Exists(noted),
        outcome=Decision.Outcome.ESCALATED,
        thread__in=Thread.objects.filter(HELD, code=Code.ESCALATED),  # Which has an index of its own.
    )
    rows = waiting.values_list("workspace", "thread", "thread__owner", "thread__since").distinct()
    for workspace, thread, owner, since in rows[:BATCH]:
        _note(workspace, Notice.Kind.ESCALATION, owner, thread_id=thread, since=since)


def _note_follow_ups(now: datetime) -> None:
    noted = Notice.objects.filter(
        follow_up=OuterRef("pk"), since=OuterRef("due_at"), promised_by=OuterRef("owner")
    )
    for late in FollowUp.objects.filter(REAL, ~Exists(noted), done_at=None, due_at__lte=now)[:BATCH]:
        about = {"follow_up": late, "promised_by_id": late.owner_id, "since": late.due_at}
        _note(late.workspace_id, Notice.Kind.FOLLOW_UP, late.owner_id, **about)


def _note_outages(now: datetime) -> None:
    failing = Mailbox.objects.filter(REAL, connected=True).exclude(last_error="")
    Outage.objects.exclude(mailbox__in=failing).delete()
    new = failing.exclude(pk__in=Outage.objects.values("mailbox")).values_list("workspace", "pk")
    Outage.objects.bulk_create(
        (Outage(workspace_id=workspace, mailbox_id=pk) for workspace, pk in new), ignore_conflicts=True
    )
    noted = Notice.objects.filter(mailbox=OuterRef("mailbox"), since=OuterRef("created_at"))
    for outage in Outage.objects.filter(~Exists(noted), created_at__lte=now - FAILING_FOR):
        _note(
            outage.workspace_id,
            Notice.Kind.MAILBOX,
            None,
            mailbox_id=outage.mailbox_id,
            since=outage.created_at,
        )


def _note_stops(now: datetime) -> None:
    noted = Notice.objects.filter(standing=OuterRef("pk"), since=OuterRef("stopped_at"))
    for one in Standing.objects.filter(REAL, ~Exists(noted), stopped_at__lte=now - STOPPED_FOR):
        _note(one.workspace_id, Notice.Kind.STOP, None, standing=one, since=one.stopped_at)


@transaction.atomic
def _note(workspace: UUID, kind: str, owner: UUID | None, **about: Any) -> None:
    notice, is_new = Notice.objects.get_or_create(workspace_id=workspace, kind=kind, **about)
    if is_new:
        members = Membership.objects.filter(workspace=workspace, user__is_active=True)
        readers = [*members.filter(user__in=[owner])] or members.filter(role=Role.MANAGER)
        subscriptions = map(Subscription.of, readers)
        notice.untold.add(*(one for one in subscriptions if one.pace != Subscription.Pace.NEVER))


def _wake_senders(now: datetime) -> None:
    behind = Subscription.objects.filter(not_before__lte=now, notices__isnull=False)
    for one in behind.annotate(oldest=Min("notices__created_at")).select_related("workspace"):
        if one.pace == Subscription.Pace.DAILY and one.oldest > _last_digest_time(one.workspace, now):
            continue
        turn = uuid.uuid4()
        with transaction.atomic():
            if Subscription.objects.filter(pk=one.pk, not_before__lte=now).update(
                turn=turn, not_before=now + TURN
            ):
                queue("autonomy.notices.telling.tell", one.pk, turn)


def _last_digest_time(workspace: Workspace, now: datetime) -> datetime:
    today = now.astimezone(workspace.zone).replace(hour=DIGEST_HOUR, minute=0, second=0, microsecond=0)
    return today if today <= now else today - timedelta(days=1)
