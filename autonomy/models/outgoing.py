from datetime import timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now

from autonomy.models.drafts import Draft, Revision
from connect_site.workspaces.models import Owned, User
from mail.models import Message


class Outgoing(Owned):
    """A released draft in the outbox."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed"
        UNCERTAIN = "uncertain"
        CANCELLED = "cancelled"

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="outgoing")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="+")
    # The newest of the messages that it answers. None for a forward or an acknowledgement.
    answers = models.ForeignKey(Message, models.CASCADE, null=True, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # None is automatic.
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    not_before = models.DateTimeField(db_default=Now())  # While `sending`: when we give up waiting for news.
    attempts = models.PositiveSmallIntegerField(default=0)
    mail = models.OneToOneField(Message, models.SET_NULL, null=True, related_name="outgoing")

    class Meta:
        indexes = [
            models.Index(
                fields=["not_before"], condition=Q(status__in=["queued", "sending"]), name="in_outbox"
            )
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["draft"], condition=~Q(status="cancelled"), name="a_draft_leaves_once"
            ),
            models.UniqueConstraint(
                fields=["answers"],
                condition=Q(by=None) & ~Q(status="cancelled"),
                name="one_automatic_reply_a_message",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_status_display()}: {self.draft}"

    @property
    def automatic(self) -> bool:
        return self.by_id is None


class Copy(Owned):
    """A reply's way to one recipient in Cc, whom the mail server did not take with the others."""

    Status = Outgoing.Status
    LOST = "copy_lost"  # The code of a reply that reached the customer, and not somebody in Cc.

    mail = models.ForeignKey(Message, models.CASCADE, related_name="copies")
    recipient = models.TextField()
    status = models.CharField(max_length=16, choices=Status, default=Status.SENDING)
    reason = models.TextField(blank=True)
    not_before = models.DateTimeField(db_default=Now())
    attempts = models.PositiveSmallIntegerField(default=1)

    class Meta:
        indexes = [
            models.Index(
                fields=["not_before"], condition=Q(status__in=["queued", "sending"]), name="copies_to_send"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_status_display()}: {self.recipient}"


Leaving = TypeVar("Leaving", Outgoing, Copy)


def due(model: type[Leaving], status: str) -> models.QuerySet[Leaving]:
    """If queued, it may leave. If sending, its worker is gone. The longest-waiting come first."""
    return model.objects.filter(status=status, not_before__lte=Now()).order_by("not_before")


def sending_deadline() -> Any:
    """Just after the worker that begins to send now would have been ended."""
    return Now() + timedelta(seconds=settings.CONNECT_TASK_TIMEOUT + 10)
