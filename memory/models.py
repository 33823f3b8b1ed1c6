from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.urls import reverse

from connect_site.workspaces.models import Owned
from mail.models import Contact, Mailbox
from mail.terms import Channel
from memory.tags import validate_tags

LONGEST_KEY = 100


class Tier(models.IntegerChoices):
    """From widest to narrowest."""

    WORKSPACE = 0
    CHANNEL = 1
    MAILBOX = 2
    CONTACT = 3


class Memory(Owned):
    tier = models.PositiveSmallIntegerField(choices=Tier, default=Tier.WORKSPACE)
    channel = models.CharField(max_length=8, choices=Channel, blank=True)
    mailbox = models.ForeignKey(Mailbox, models.CASCADE, null=True, blank=True, related_name="+")
    contact = models.ForeignKey(Contact, models.CASCADE, null=True, blank=True, related_name="+")
    key = models.CharField(
        max_length=LONGEST_KEY, help_text="What it is about. For one key the narrowest tier wins."
    )
    text = models.TextField(blank=True, help_text="Shapes how mail is handled. It never supports a claim.")
    tags = ArrayField(models.CharField(max_length=200), default=list, blank=True, validators=[validate_tags])

    class Meta:
        verbose_name_plural = "memory"
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "tier", "channel", "mailbox", "contact", "key"],
                nulls_distinct=False,
                name="one_memory_a_key",
                violation_error_message="This key already has a row at that tier. Change that row instead.",
            ),
            models.CheckConstraint(
                condition=Q(tier=Tier.WORKSPACE, channel="", mailbox=None, contact=None)
                | Q(~Q(channel=""), tier=Tier.CHANNEL, mailbox=None, contact=None)
                | Q(tier=Tier.MAILBOX, channel="", mailbox__isnull=False, contact=None)
                | Q(tier=Tier.CONTACT, channel="", mailbox=None, contact__isnull=False),
                name="memory_names_its_tier",
                violation_error_message="Name the channel, mailbox or contact of this tier, and no other.",
            ),
        ]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("admin:memory_memory_change", args=[self.pk])

    def clean(self) -> None:
        self.key = " ".join(self.key.lower().split())[:LONGEST_KEY]  # Lower case can be longer.
        self.channel = self.channel if self.tier == Tier.CHANNEL else ""
        self.mailbox = self.mailbox if self.tier == Tier.MAILBOX else None
        self.contact = self.contact if self.tier == Tier.CONTACT else None
        for tier, field in ((Tier.CHANNEL, "channel"), (Tier.MAILBOX, "mailbox"), (Tier.CONTACT, "contact")):
            if self.tier == tier and not getattr(self, field):
                raise ValidationError({field: f"Choose the {field} that this applies to."})

    @property
    def scope(self) -> str:
        return str(self.contact or self.mailbox or self.get_channel_display() or "Everyone")
