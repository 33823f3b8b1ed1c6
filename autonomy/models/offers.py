from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import F, Q

from connect_site.workspaces.models import Owned, User, Workspace
from knowledge.models import Asking, Fact, Gap
from mail.models import Message


class Offer(Owned):
    """What Connect could learn from a person's reply. It has no effect until somebody accepts it."""

    class Kind(models.TextChoices):
        KNOWLEDGE = "knowledge"
        CORRECTION = "correction"
        MANNER = "manner"

    class Status(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        DISMISSED = "dismissed"

    kind = models.CharField(max_length=16, choices=Kind)
    status = models.CharField(max_length=16, choices=Status, default=Status.OPEN)
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    reply = models.ForeignKey(Message, models.CASCADE, null=True, related_name="offers")  # None if past.
    text = models.TextField()
    marks = ArrayField(models.TextField())  # What it says, in a form that finds the same thing said again.

    question = models.TextField(blank=True)  # For knowledge: what it answers,
    # and the way to its gap, which may be merged into another meanwhile.
    asking = models.ForeignKey(Asking, models.SET_NULL, null=True, related_name="+")
    fact = models.ForeignKey(Fact, models.CASCADE, null=True, related_name="+")  # For a correction.
    fact_version = models.PositiveIntegerField(null=True)
    key = models.CharField(max_length=100, blank=True)  # For a manner: the memory's key,
    why = models.TextField(blank=True)  # and the change that was seen.

    class Meta:
        indexes = [models.Index(fields=["workspace", "status", "created_at"]), GinIndex(fields=["marks"])]

    def __str__(self) -> str:
        return self.text

    @property
    def open_gap(self) -> Gap | None:
        return self.asking.gap if self.asking and not self.asking.gap.answer_id else None

    @classmethod
    def waiting(cls, workspace: Workspace) -> "models.QuerySet[Offer]":
        """The open ones. A correction lapses when its Fact changes."""
        current = Q(fact=None) | Q(fact__version=F("fact_version"), fact__retired=False)
        return cls.within(workspace).filter(current, status=cls.Status.OPEN)
