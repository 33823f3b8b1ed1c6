import secrets
from base64 import b64encode

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now

from connect_site.web.client import LONGEST_URL
from connect_site.workspaces.fields import SecretField
from connect_site.workspaces.models import Owned

SECRET_PREFIX = "whsec_"


class Event(models.TextChoices):
    HELD = "reply.held", "Held"
    ESCALATED = "reply.escalated", "Escalated"
    SENT = "reply.sent", "Sent"
    TEST = "webhook.test", "Test"


def new_secret() -> str:
    return SECRET_PREFIX + b64encode(secrets.token_bytes(32)).decode()


class Webhook(Owned):
    """An address in another system that is told of decisions."""

    url = models.CharField("address", max_length=LONGEST_URL)
    events = ArrayField(models.CharField(max_length=32))
    on = models.BooleanField(default=True, help_text="While it is off, new events are not kept for it.")
    secret = SecretField(default=new_secret, editable=False)
    old_secret = SecretField(editable=False)  # It signs too, for a while after a rotation.
    old_secret_until = models.DateTimeField(null=True, editable=False)
    failing_since = models.DateTimeField(null=True, editable=False)
    not_before = models.DateTimeField(db_default=Now(), editable=False)  # It rests after a failure.

    def __str__(self) -> str:
        return self.url


class Delivery(Owned):
    """One event on its way to one webhook. Its body holds ids and codes, and never a customer's words."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        DELIVERED = "delivered"
        GIVEN_UP = "given_up", "Given up"

    # With a constraint, deleting a webhook could undo a decision that commits at the same moment.
    webhook = models.ForeignKey(
        Webhook, models.CASCADE, db_constraint=False, db_index=False, related_name="deliveries"
    )
    event = models.CharField(max_length=32, choices=Event)
    body = models.TextField()
    status = models.CharField(max_length=16, choices=Status, default=Status.WAITING)
    attempts = models.PositiveIntegerField(default=0)
    not_before = models.DateTimeField(db_default=Now())
    result = models.CharField(max_length=500, blank=True)  # Of the last attempt.

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["created_at"]),
            models.Index(fields=["webhook", "created_at"]),
            models.Index(
                fields=["webhook", "status", "not_before"],
                condition=~models.Q(status="delivered"),
                name="undelivered",
            ),
        ]

    def __str__(self) -> str:
        return self.get_event_display()
