from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex, HashIndex
from django.contrib.postgres.search import SearchVector, SearchVectorField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Left
from django.urls import reverse
from django.utils import timezone

from connect_site.workspaces.models import Owned, User
from mail.models.contacts import Contact
from mail.models.mailboxes import Mailbox
from mail.reading import Marks
from mail.terms import Automation, Channel, Dmarc, Priority, Stage, State, Step

UNFINISHED = Q(stage__in=[Stage.OPEN, Stage.WAITING], snoozed_until=None)
HELD = Q(state__in=[State.HELD, State.BLOCKED], snoozed_until=None) & ~Q(stage=Stage.SPAM)
FAILED = Q(state__in=[State.FAILED, State.UNCERTAIN], snoozed_until=None)
WORKED = Q(ours=False) & ~Q(state__in=[State.DROPPED, State.IMPORTED])  # What the allowance counts.
SEARCHED_CHARACTERS = 20_000  # A tsvector cannot hold all of a huge mail.


def _urgent_first(name: str, condition: Q, first: str = "workspace") -> models.Index:
    return models.Index(fields=[first, "priority", "since"], condition=condition, name=name)


class Thread(Owned):
    mailbox = models.ForeignKey(Mailbox, models.RESTRICT, related_name="threads")
    contact = models.ForeignKey(Contact, models.CASCADE, related_name="threads")
    channel = models.CharField(max_length=8, choices=Channel, default=Channel.EMAIL)
    subject = models.TextField(blank=True)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.NORMAL)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.OPEN)
    automation = models.CharField(max_length=16, choices=Automation, default=Automation.ON)
    tags = ArrayField(models.CharField(max_length=40), default=list, blank=True)
    guidance = models.TextField(blank=True)  # From staff, for the next draft.
    snoozed_until = models.DateTimeField(null=True, blank=True)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, editable=False, related_name="+")

    # What is most pressing among its messages and drafts. A trigger keeps these, so no change can forget to.
    state = models.CharField(max_length=32, choices=State, default=State.WAITING, editable=False)
    code = models.CharField(max_length=32, blank=True, editable=False)
    reason = models.TextField(blank=True, editable=False)
    since = models.DateTimeField(default=timezone.now, editable=False)  # When that message arrived.

    lease = models.UUIDField(null=True, editable=False)
    leased_by = models.IntegerField(null=True, editable=False)  # The worker's Postgres backend.
    leased_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["leased_until"], condition=Q(lease__isnull=False), name="leased_threads"),
            # Each of the inbox's views reads one of these in order, however many threads there are.
            _urgent_first("held_threads", HELD),
            _urgent_first("escalated_threads", HELD & Q(code="escalated")),
            _urgent_first("failed_threads", FAILED),
            _urgent_first("owned_threads", UNFINISHED, first="owner"),
            models.Index(fields=["snoozed_until"], condition=Q(snoozed_until__isnull=False), name="snoozed"),
            models.Index(fields=["workspace", "since"], condition=Q(stage=Stage.SPAM), name="spam_threads"),
            GinIndex(fields=["tags"]),
            models.Index(fields=["workspace", "state", "since"]),
            models.Index(fields=["workspace", "since"]),
        ]

    def __str__(self) -> str:
        return self.subject or "(no subject)"

    def get_absolute_url(self) -> str:
        return reverse("thread", args=[self.pk])


class Message(Owned):
    """A mail that came in or, when `ours`, one that left."""

    mailbox = models.ForeignKey(Mailbox, models.RESTRICT, related_name="messages")
    thread = models.ForeignKey(Thread, models.CASCADE, null=True, related_name="messages")  # None if dropped.
    ours = models.BooleanField(default=False)
    aside = models.BooleanField(default=False)  # Ours, but no answer: a forward, or “we have your mail”.
    posted = models.BooleanField(default=False)  # Through a form, so anybody may have typed its sender.
    identity = models.CharField(max_length=64)
    message_id = models.TextField("Message-ID", blank=True)
    references = ArrayField(models.TextField(), default=list, blank=True)
    sender = models.TextField(blank=True)  # For a relay or a forward, the customer.
    sender_name = models.TextField(blank=True)
    forwarded_by = models.TextField(blank=True)
    to = ArrayField(models.TextField(), default=list, blank=True)
    cc = ArrayField(models.TextField(), default=list, blank=True)
    subject = models.TextField(blank=True)
    text = models.TextField(blank=True)
    received_at = models.DateTimeField("received", default=timezone.now)  # By the server, not by its Date.
    dmarc = models.CharField("DMARC", max_length=8, choices=Dmarc, default=Dmarc.UNKNOWN)
    dmarc_is_customers = models.BooleanField(default=False)  # And not a relay's or a forwarder's.
    marked_spam = models.BooleanField(default=False)  # By the receiving server.
    uid = models.BigIntegerField(null=True)
    uid_validity = models.BigIntegerField(null=True)
    to_file = models.BooleanField(default=False)  # It has left, and is not in the Sent folder yet.

    state = models.CharField(max_length=32, choices=State, default=State.WAITING)
    code = models.CharField(max_length=32, blank=True)  # The filter or gate that put it in that state,
    reason = models.TextField(blank=True)  # and its plain words.
    step = models.CharField(max_length=16, choices=Step, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    reply = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="answers")
    words = models.GeneratedField(
        expression=SearchVector(
            *(Left(name, SEARCHED_CHARACTERS) for name in ("sender", "sender_name", "subject", "text")),
            config="english",
        ),
        output_field=SearchVectorField(),
        db_persist=True,
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "identity"], name="one_message_an_identity")
        ]
        indexes = [
            HashIndex(fields=["message_id"]),  # Unlike a B-tree, it takes a value of any length.
            models.Index(fields=["workspace", "state", "received_at"]),
            models.Index(fields=["workspace", "created_at"]),
            models.Index(fields=["workspace", "created_at"], condition=WORKED, name="worked_messages"),
            GinIndex(fields=["words"]),
            models.Index(fields=["mailbox"], condition=Q(to_file=True), name="unfiled_messages"),
            models.Index(fields=["received_at"], condition=Q(state=State.WAITING), name="waiting_messages"),
        ]

    def __str__(self) -> str:
        return self.subject or "(no subject)"

    @property
    def customer_passed_dmarc(self) -> bool:
        return self.dmarc == Dmarc.PASS and self.dmarc_is_customers

    @property
    def server_warning(self) -> str:
        return Marks(self.dmarc, spam=self.marked_spam).warning


class Fingerprint(Owned):
    """All that is left of a deleted mail. The mail server may still have it, and must not bring it back."""

    digest = models.CharField(max_length=64)  # Its identity or, for one of ours, also its hashed Message-ID.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "digest"], name="one_fingerprint_a_digest")
        ]

    def __str__(self) -> str:
        return self.digest


class RawMail(Owned):
    message = models.OneToOneField(Message, models.CASCADE, related_name="raw")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Original of {self.message}"


class Attachment(Owned):
    message = models.ForeignKey(Message, models.CASCADE, related_name="attachments")
    name = models.TextField()
    content_type = models.TextField()
    content = models.BinaryField()
    decoration = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name
