"""The doors through which a rehearsal starts, gets its upload, and ends."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from assistant.models import Chunk, PastReply, Rehearsal
from assistant.rehearsals import history, uploads
from connect_site.errors import Refused
from connect_site.runtime.tasks import queue
from connect_site.workspaces.models import Workspace
from mail.models import Mailbox

WORK = "assistant.rehearsals.tasks.work_a_slice"
ABANDONED_AFTER = timedelta(minutes=15)
State = Rehearsal.State


def expect_files(workspace: Workspace, files: Sequence[tuple[str, int]], **options: Any) -> Rehearsal:
    """Takes each file's name and size. Their bytes follow, through `receive`."""
    uploads.check_sizes(files)
    name = files[0][0] + (f" and {len(files) - 1:,} more" if files[1:] else "")
    size = sum(size for _, size in files)
    return _create(Rehearsal(workspace=workspace, name=name, files=files, size=size, **options))


def receive(rehearsal: Rehearsal, at: int, piece: bytes) -> None:
    """The same piece a second time changes nothing. The last one starts the work."""
    try:
        with transaction.atomic():
            locked = unfinished(rehearsal).select_for_update().first()
            if not locked:
                raise Refused("This rehearsal was cancelled, or its upload took too long.")
            if at < locked.received:
                return
            uploads.store(locked, at, piece)
            unfinished(locked).update(received=at + len(piece), received_at=timezone.now())
            if at + len(piece) == locked.size:
                unfinished(locked).update(state=State.RUNNING)
                queue(WORK)
    except Refused as refusal:
        end(rehearsal, State.STOPPED, str(refusal))
        raise


@transaction.atomic
def start_on_history(workspace: Workspace, *, mailbox: Mailbox, **options: Any) -> Rehearsal:
    name = f"History of {mailbox.address}"
    rehearsal = Rehearsal(workspace=workspace, name=name, mailbox=mailbox, state=State.RUNNING, **options)
    if not (size := history.messages(rehearsal).count()):
        raise Refused(f"{mailbox.address} has no imported history. Import some on the mailbox's page.")
    rehearsal.size = size
    queue(WORK)
    return _create(rehearsal)


def end(rehearsal: Rehearsal, state: Rehearsal.State, why: str = "") -> None:
    """What has been worked stays in the report. No lock is held while a large upload is deleted."""
    unfinished(rehearsal).update(state=state, why_stopped=why)
    Chunk.objects.filter(rehearsal=rehearsal).delete()
    PastReply.objects.filter(rehearsal=rehearsal).delete()


def delete(rehearsal: Rehearsal) -> None:
    end(rehearsal, State.CANCELLED)  # First, so that no worker adds a row to what is being deleted.
    rehearsal.delete()


def tidy() -> None:
    """Ends uploads whose page was closed, and finishes an `end` that was cut short."""
    quiet = Rehearsal.objects.filter(state=State.UPLOADING, received_at__lt=timezone.now() - ABANDONED_AFTER)
    for rehearsal in quiet:
        end(rehearsal, State.STOPPED, "The upload broke off. Start again, and keep the page open.")
    finished = Rehearsal.objects.exclude(state__in=Rehearsal.UNFINISHED)
    for model in (Chunk, PastReply):
        # A few at a time, and none that `end` has in hand, since the other sweeps wait for this one.
        with transaction.atomic():
            left = model.objects.filter(rehearsal__in=finished).select_for_update(skip_locked=True)
            model.objects.filter(pk__in=list(left.values_list("pk", flat=True)[:200])).delete()


def unfinished(rehearsal: Rehearsal) -> QuerySet[Rehearsal]:
    """Empty once it has been cancelled."""
    return Rehearsal.objects.filter(pk=rehearsal.pk, state__in=Rehearsal.UNFINISHED)


def _create(rehearsal: Rehearsal) -> Rehearsal:
    try:
        with transaction.atomic():
            rehearsal.save()
    except IntegrityError:
        raise Refused("Another rehearsal is under way. Wait for it, or cancel it.") from None
    return rehearsal
