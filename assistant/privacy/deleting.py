"""The one way in which mail is deleted, for erasure and for retention alike."""

from collections.abc import Collection
from uuid import UUID

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Exists, OuterRef, Q, UUIDField
from django.db.models.functions import Cast

from autonomy.models import FollowUp
from connect_site.runtime.tasks import queue
from connect_site.workspaces.models import Owned, Workspace
from knowledge import gaps
from knowledge.models import Gap
from knowledge.storing import lock_knowledge
from mail import storing
from mail.models import Call, Contact, Message, Restriction, Thread
from memory.models import Memory

CENTRE = "assistant.privacy.deleting.centre_gap"
NAMED_IN_ADMIN_HISTORY: tuple[type[Owned], ...] = (Contact, Call, FollowUp, Gap, Memory, Restriction)


def delete_mail(workspace: Workspace, threads: Collection[UUID], filtered: Collection[UUID]) -> None:
    """With all that hangs on it. The caller holds these rows' locks, and the locks of the threads' contacts.

    The decision log and the trials stay. They hold no words, and an error must go on counting.
    """
    in_threads = Message.objects.filter(thread__in=threads).values_list("pk", flat=True)
    messages = Message.within(workspace).filter(pk__in=[*in_threads, *filtered])
    lock_knowledge(workspace.pk)  # Gaps and offers change under this lock.
    asked = set(Gap.objects.filter(askings__message__in=messages).values_list("pk", flat=True))
    storing.keep_fingerprints(workspace, messages)
    Thread.within(workspace).filter(pk__in=threads).delete()
    messages.only("pk").delete()
    for gap in Gap.objects.filter(pk__in=asked).defer("embedding"):
        _leave_to_the_others(gap)


def tidy_admin_history() -> None:
    """Django notes the name of each row that is saved in the admin, and keeps it when the row has gone."""
    for model in NAMED_IN_ADMIN_HISTORY:
        entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(model))
        row = model.objects.filter(pk=Cast(OuterRef("object_id"), UUIDField()))
        entries.filter(~Q(Exists(row))).delete()


def centre_gap(pk: UUID) -> None:
    """A task, since it needs the encoder."""
    if gap := Gap.objects.filter(pk=pk).first():
        gaps.centre(gap)


def _leave_to_the_others(gap: Gap) -> None:
    """A gap is shown in its first asker's words. The Source that answered it is knowledge, and stays."""
    if not (earliest := gap.askings.order_by("created_at").first()):
        gap.delete()
        return
    if not gap.answer_id and not gap.askings.filter(question=gap.question).exists():
        Gap.objects.filter(pk=gap.pk).update(question=earliest.question)
    LogEntry.objects.filter(object_id=str(gap.pk)).delete()
    queue(CENTRE, gap.pk)
