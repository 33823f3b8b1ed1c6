from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from pgvector.django import VectorField

from connect_site.workspaces.models import Owned, User
from knowledge.models import Source
from mail.models import Mailbox


class Rehearsal(Owned):
    """Old mail, run through the filters, the agent and the gates."""

    class State(models.TextChoices):
        UPLOADING = "uploading"
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"
        STOPPED = "stopped"  # By Connect, which says why.

    UNFINISHED = (State.UPLOADING, State.RUNNING)

    name = models.CharField(max_length=300)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    mailbox = models.ForeignKey(Mailbox, models.CASCADE, null=True, related_name="+")
    staff_addresses = ArrayField(models.TextField(), default=list)  # Or domains; beside the mailboxes' own.
    uses_model = models.BooleanField(default=False)
    files = models.JSONField(default=list)  # Each one's name and size. Empty for imported history.
    state = models.CharField(max_length=16, choices=State, default=State.UPLOADING)
    why_stopped = models.TextField(blank=True)

    # Bytes of the files laid end to end, or messages of the history.
    size = models.BigIntegerField(default=0)
    received = models.BigIntegerField(default=0)
    position = models.BigIntegerField(default=0)
    received_at = models.DateTimeField(default=timezone.now)  # When the last piece came.
    mid_mail = models.BooleanField(default=False)  # The position is inside a mail that is too large to read.
    last_message_at = models.DateTimeField(null=True)
    last_message = models.UUIDField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)  # At the step in hand.

    worked = models.PositiveIntegerField(default=0)
    ours = models.PositiveIntegerField(default=0)  # Mails that the business wrote.
    copies = models.PositiveIntegerField(default=0)
    offering = models.BooleanField(default=False)
    offers = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["workspace"],
                condition=Q(state__in=["uploading", "running"]),
                name="one_rehearsal_at_a_time",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("rehearsal", args=[self.pk])

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED

    @property
    def per_cent(self) -> int:
        done = self.received if self.state == self.State.UPLOADING else self.position
        return min(100, 100 * done // max(1, self.size))


class Chunk(models.Model):
    """Some of an upload's bytes, until they have been read. A worker may share nothing but the database."""

    rehearsal = models.ForeignKey(Rehearsal, models.CASCADE, related_name="chunks")
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rehearsal", "number"], name="one_chunk_a_number")]

    def __str__(self) -> str:
        return f"Chunk {self.number} of {self.rehearsal}"


class PastReply(models.Model):
    """What staff wrote, kept only while the mail that it answers may yet turn up."""

    rehearsal = models.ForeignKey(Rehearsal, models.CASCADE, related_name="replies")
    keys = ArrayField(models.CharField(max_length=32))
    by_subject = models.BooleanField()  # It cites no mail.
    sent_at = models.DateTimeField()
    text = models.TextField()

    class Meta:
        indexes = [GinIndex(fields=["keys"])]

    def __str__(self) -> str:
        return self.text


class RehearsedMail(Owned):
    class Outcome(models.TextChoices):
        SEND = "send", "Would be sent"
        HOLD = "hold", "Held"
        ESCALATE = "escalate", "Escalated"
        DROP = "drop", "Dropped"
        NO_REPLY = "no_reply", "No reply needed"
        SKIP = "skip", "Skipped"

    rehearsal = models.ForeignKey(Rehearsal, models.CASCADE, related_name="mails")
    number = models.PositiveIntegerField()
    identity = models.CharField(max_length=64)
    keys = ArrayField(models.CharField(max_length=32), default=list)  # One of which its reply has too.
    sent_at = models.DateTimeField(null=True)
    sender = models.TextField(blank=True)
    sender_name = models.TextField(blank=True)
    subject = models.TextField(blank=True)
    text = models.TextField(blank=True)

    outcome = models.CharField(max_length=16, choices=Outcome)
    code = models.CharField(max_length=32)
    reason = models.TextField()
    confidence = models.PositiveSmallIntegerField(null=True)
    draft = models.TextField(blank=True)

    staff_reply = models.TextField(blank=True)
    replied_at = models.DateTimeField(null=True)
    offered = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rehearsal", "identity"], name="one_rehearsed_a_mail")]
        indexes = [models.Index(fields=["rehearsal", "outcome", "number"]), GinIndex(fields=["keys"])]

    def __str__(self) -> str:
        return self.subject or "(no subject)"


class RehearsedGap(Owned):
    """It would have been a gap. No customer waits on it, so it is not among the workspace's."""

    rehearsal = models.ForeignKey(Rehearsal, models.CASCADE, related_name="gaps")
    question = models.TextField()
    wordings = ArrayField(models.TextField(), default=list)
    embedding = VectorField()
    embedding_model = models.CharField(max_length=200)
    mails = models.ManyToManyField(RehearsedMail, related_name="gaps")
    asked = models.PositiveIntegerField(default=0)
    unlocks = models.PositiveIntegerField(default=0)  # Mails that nothing else holds, not even another gap.
    answer = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.question

    def get_absolute_url(self) -> str:
        return reverse("rehearsal-gap", args=[self.pk])
