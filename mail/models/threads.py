from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import HashIndex
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from connect_site.workspaces.models import Owned, User
from mail.models.contacts import Contact
from mail.models.mailboxes import Mailbox
from mail.terms import Automation, Channel, Priority, Stage, State, Step


class Thread(Owned):
    mailbox = models.ForeignKey(Mailbox, models.RESTRICT, related_name="threads")
    contact = models.ForeignKey(Contact, models.CASCADE, related_name="threads")
    channel = models.CharField(max_length=8, choices=Channel, default=Channel.EMAIL)
    subject = models.TextField(blank=True)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.NORMAL)
    owner = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    stage = models.CharField(max_length=16, choices=Stage, default=Stage.OPEN)
    automation = models.CharField(max_length=16, choices=Automation, default=Automation.ON)

    # The most pressing of its messages' states. A trigger keeps these, so that no change can forget to.
    state = models.CharField(max_length=32, choices=State, default=State.WAITING, editable=False)
    code = models.CharField(max_length=32, blank=True, editable=False)
    reason = models.TextField(blank=True, editable=False)
    since = models.DateTimeField(default=timezone.now, editable=False)  # When that message arrived.

    lease = models.UUIDField(null=True, editable=False)
    leased_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=["leased_until"], condition=Q(lease__isnull=False), name="leased_threads"),
            models.Index(fields=["workspace", "state", "priority", "since"]),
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
    uid = models.BigIntegerField(null=True)
    uid_validity = models.BigIntegerField(null=True)

    state = models.CharField(max_length=32, choices=State, default=State.WAITING)
    code = models.CharField(max_length=32, blank=True)  # The filter or gate that put it in that state,
    reason = models.TextField(blank=True)  # and its plain words.
    step = models.CharField(max_length=16, choices=Step, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    reply = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="answers")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "identity"], name="one_message_an_identity")
        ]
        indexes = [
            HashIndex(fields=["message_id"]),  # Unlike a B-tree, it takes a value of any length.
            models.Index(fields=["workspace", "state", "received_at"]),
            models.Index(fields=["workspace", "created_at"]),
            models.Index(fields=["received_at"], condition=Q(state=State.WAITING), name="waiting_messages"),
        ]

    def __str__(self) -> str:
        return self.subject or "(no subject)"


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
