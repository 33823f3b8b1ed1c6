"""Deletes what is older than a workspace's retention period, a slice at a time."""

from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone
from django_q.models import Task

from assistant.models import Conversation, PrivacyAction, Rehearsal, RehearsedMail, Retention, Turn
from assistant.privacy import deleting
from autonomy.models import Copy, Decision, Draft, FollowUp, Note
from autonomy.models.offers import Offer
from connect_site.runtime.tasks import queue
from connect_site.workspaces.models import User, Workspace
from mail.models import Call, Contact, Message, Thread
from mail.terms import NEED_A_PERSON, TERMINAL_STAGES, Lead, Stage, State
from memory.models import Memory

WORK = "assistant.privacy.retention.delete_a_slice"
LOOK_AGAIN = timedelta(hours=1)  # Also how long a slice whose worker died is put off.
SLICE = 100  # Rows of each kind,
REHEARSED_SLICE = 1000  # and of these, on which little hangs.
FAILED_TASKS_STAY = timedelta(days=7)  # The queue keeps their errors, and an error may quote a row.


def sweep() -> None:
    Task.objects.filter(stopped__lt=Now() - FAILED_TASKS_STAY).delete()
    due = Retention.objects.filter(days__isnull=False, due_at__lte=Now())
    for pk in due.values_list("pk", flat=True):
        with transaction.atomic():
            if due.filter(pk=pk).update(due_at=Now() + LOOK_AGAIN):  # Only one machine's sweep wins.
                queue(WORK, pk)


def delete_a_slice(pk: UUID) -> None:
    """The next slice waits for the next sweep, so that mail is worked in between."""
    retention = Retention.objects.filter(pk=pk).select_related("workspace").first()
    if not retention or not retention.days:
        return
    workspace, cutoff = retention.workspace, _cutoff(retention.days)
    deleted = [
        _delete_mail(workspace, cutoff),
        _delete_rehearsal(workspace, cutoff),
        *(_delete(rows(workspace, cutoff)) for rows in (_chats, _calls, _past_offers, _contacts)),
    ]
    if any(deleted):
        deleting.tidy_admin_history()
        Retention.objects.filter(pk=pk).update(due_at=Now())


@transaction.atomic
def set_period(workspace: Workspace, days: int | None, *, by: User) -> None:
    if (
        Retention.objects.filter(pk=Retention.of(workspace).pk)
        .exclude(days=days)
        .update(days=days, due_at=Now())
    ):
        detail = f"{days:,} days" if days else "None: everything is kept"
        PrivacyAction.objects.create(
            workspace=workspace, kind=PrivacyAction.Kind.RETENTION, detail=detail, by=by
        )


def would_go(workspace: Workspace, days: int) -> dict[str, int]:
    """What is already older than this."""
    cutoff = _cutoff(days)
    threads = _threads(workspace, cutoff)
    staying = Thread.objects.filter(contact=OuterRef("pk"), merged_into=None).exclude(pk__in=threads)
    calls = Call.objects.filter(contact=OuterRef("pk"), created_at__gte=cutoff)
    rows: dict[str, QuerySet[Any]] = {
        "finished thread": threads,
        "filtered mail": _filtered(workspace, cutoff),
        "call": _calls(workspace, cutoff),
        "contact": _unmarked_contacts(workspace, cutoff).filter(~Exists(staying), ~Exists(calls)),
        "Assistant chat": _chats(workspace, cutoff),
        "rehearsal": _rehearsals(workspace, cutoff),
        "offer": _past_offers(workspace, cutoff),
    }
    return {thing: some.count() for thing, some in rows.items()}


def _cutoff(days: int) -> datetime:
    return timezone.now() - timedelta(days=days)


@transaction.atomic
def _delete_mail(workspace: Workspace, cutoff: datetime) -> bool:
    """It waits for no row's lock, and looks again once it has them, since the customer may have written."""
    filtered = _free(_filtered(workspace, cutoff))
    oldest = dict(_threads(workspace, cutoff).order_by("since").values_list("pk", "contact")[:SLICE])
    contacts = _free(Contact.objects.filter(pk__in=oldest.values()))
    locked = _free(Thread.objects.filter(pk__in=oldest, contact__in=contacts))
    threads = list(_threads(workspace, cutoff).filter(pk__in=locked).values_list("pk", flat=True))
    if threads or filtered:
        deleting.delete_mail(workspace, threads, filtered)
    return bool(threads or filtered)


def _delete_rehearsal(workspace: Workspace, cutoff: datetime) -> bool:
    if not (rehearsal := _rehearsals(workspace, cutoff).order_by("created_at").first()):
        return False
    some = list(rehearsal.mails.values_list("pk", flat=True)[:REHEARSED_SLICE])
    RehearsedMail.objects.filter(pk__in=some).only("pk").delete()
    if len(some) < REHEARSED_SLICE:
        rehearsal.delete()
    return True


@transaction.atomic
def _delete(rows: QuerySet[Any]) -> bool:
    return bool(rows.filter(pk__in=_free(rows)).delete()[0])


def _free(rows: QuerySet[Any]) -> list[UUID]:
    """Locks a slice of those that nobody else has in hand."""
    return list(rows.select_for_update(skip_locked=True, of=["self"]).values_list("pk", flat=True)[:SLICE])


def _threads(workspace: Workspace, cutoff: datetime) -> QuerySet[Thread]:
    """Finished, and untouched for the whole period. One that was merged goes with the one that it joined."""
    here, unsent = {"thread": OuterRef("pk")}, [Copy.Status.QUEUED, Copy.Status.SENDING]
    reasons_to_stay = (
        Message.objects.filter(Q(received_at__gte=cutoff) | Q(state=State.WAITING), **here),
        Draft.objects.filter(Q(created_at__gte=cutoff) | Q(status=Draft.Status.RELEASED), **here),
        FollowUp.objects.filter(Q(done_at=None) | Q(done_at__gte=cutoff), **here),
        Note.objects.filter(created_at__gte=cutoff, **here),
        Decision.objects.filter(created_at__gte=cutoff, **here),
        Copy.objects.filter(status__in=unsent, mail__thread=OuterRef("pk")),
    )
    in_no_list = Q(stage=Stage.SPAM, state__in=[State.HELD, State.BLOCKED])
    return Thread.within(workspace).filter(
        ~Q(state__in=[State.WAITING, *NEED_A_PERSON]) | in_no_list,
        *(~Exists(rows) for rows in reasons_to_stay),
        stage__in=TERMINAL_STAGES,
        since__lt=cutoff,
        merged_into=None,
        snoozed_until=None,
        lease=None,
    )


def _filtered(workspace: Workspace, cutoff: datetime) -> QuerySet[Message]:
    return Message.within(workspace).filter(state=State.DROPPED, thread=None, received_at__lt=cutoff)


def _calls(workspace: Workspace, cutoff: datetime) -> QuerySet[Call]:
    """While a contact has a thread left that is open, their calls still hold a draft that disagrees."""
    still_open = Thread.objects.filter(contact=OuterRef("contact")).exclude(stage__in=TERMINAL_STAGES)
    return Call.within(workspace).filter(~Exists(still_open), created_at__lt=cutoff)


def _chats(workspace: Workspace, cutoff: datetime) -> QuerySet[Conversation]:
    lately = Turn.objects.filter(conversation=OuterRef("pk"), created_at__gte=cutoff)
    return Conversation.within(workspace).filter(~Exists(lately), created_at__lt=cutoff)


def _rehearsals(workspace: Workspace, cutoff: datetime) -> QuerySet[Rehearsal]:
    old = Rehearsal.within(workspace).filter(created_at__lt=cutoff, offering=False)
    return old.exclude(state__in=Rehearsal.UNFINISHED)


def _past_offers(workspace: Workspace, cutoff: datetime) -> QuerySet[Offer]:
    """Those from a rehearsal. The others go with their reply."""
    return Offer.within(workspace).filter(reply=None, created_at__lt=cutoff)


def _contacts(workspace: Workspace, cutoff: datetime) -> QuerySet[Contact]:
    left = (~Exists(model.objects.filter(contact=OuterRef("pk"))) for model in (Thread, Call))
    return _unmarked_contacts(workspace, cutoff).filter(*left)


def _unmarked_contacts(workspace: Workspace, cutoff: datetime) -> QuerySet[Contact]:
    """A lead status or a memory is a person's choice, and may be what keeps their mail from auto-send."""
    remembered = Memory.objects.filter(contact=OuterRef("pk"))
    return Contact.within(workspace).filter(~Exists(remembered), lead=Lead.NEW, created_at__lt=cutoff)
