from django.db import models

from autonomy.models.drafts import Draft
from connect_site.workspaces.models import Owned


class Trial(Owned):
    """What a person made of a draft that only gates 3 and 4 held. `created_at` is when they decided.

    It holds no customer's words and outlives its draft, so that deleting a thread erases no error.
    """

    class Outcome(models.TextChoices):
        UNCHANGED = "unchanged", "Sent unchanged"
        REWORDED = "reworded"
        CORRECTED = "corrected"
        DISCARDED = "discarded"

    ERRORS = (Outcome.CORRECTED, Outcome.DISCARDED)

    draft = models.OneToOneField(Draft, models.SET_NULL, null=True, related_name="trial")
    writer = models.CharField(max_length=200)
    channel = models.CharField(max_length=16)
    confidence = models.PositiveSmallIntegerField()
    drafted_at = models.DateTimeField()
    outcome = models.CharField(max_length=16, choices=Outcome)
    # False if gate 4 let it by: its more confident fellows went out unread, so it is no fair sample.
    counts = models.BooleanField(default=True)
    checked_against = models.PositiveSmallIntegerField(null=True)  # For a spot check, the budget of the time.

    class Meta:
        indexes = [models.Index(fields=["workspace", "writer", "drafted_at"])]

    def __str__(self) -> str:
        return self.get_outcome_display()


class Standing(Owned):
    """What one writer's trials come to, so that a mail costs one row to ask."""

    writer = models.CharField(max_length=200)
    # The settings that it was worked out for:
    threshold = models.PositiveSmallIntegerField(null=True)
    channels = models.JSONField(default=list)
    budget = models.PositiveSmallIntegerField(null=True)
    last_budget = models.PositiveSmallIntegerField(null=True)  # Kept while there is none.

    reviews = models.PositiveIntegerField(default=0)
    errors = models.PositiveIntegerField(default=0)
    earned_at = models.DateTimeField(null=True)  # Kept through a stop, which an undo may take back.
    stopped_at = models.DateTimeField(null=True)  # The latest stop, from which the count runs.
    why_stopped = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "writer"], name="one_standing_a_writer")]

    def __str__(self) -> str:
        return f"Standing of the {self.writer} writer"

    @property
    def earned(self) -> bool:
        return bool(self.earned_at and (not self.stopped_at or self.earned_at > self.stopped_at))

    @property
    def stopped(self) -> bool:
        return bool(self.budget and self.stopped_at and not self.earned)
