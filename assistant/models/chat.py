from datetime import timedelta

from django.db import models
from django.db.models import Q

from connect_site.workspaces.models import Owned, Role, User


class Conversation(Owned):
    """One tab of the Assistant. Only its user ever sees it."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")  # None is the command line.
    title = models.CharField(max_length=100, blank=True)
    pin = models.CharField(max_length=500, blank=True)  # A record's address.
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title or "New chat"


class Turn(Owned):
    """A question and its answer."""

    LEASE = timedelta(seconds=30)

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"
        FAILED = "failed"

    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="turns")
    question = models.TextField()
    route = models.CharField(max_length=500, blank=True)  # These two as given, and not yet checked.
    pin = models.CharField(max_length=500, blank=True)
    status = models.CharField(max_length=16, choices=Status, default=Status.RUNNING)
    role = models.CharField(max_length=16, choices=Role, default=Role.STAFF)  # The asker's, at the time.
    claimed = models.BooleanField(default=False)
    leased_until = models.DateTimeField()  # Renewed by the process that runs it.
    stop_asked = models.BooleanField(default=False)
    retried = models.BooleanField(default=False)  # A later turn stands in its place.

    trouble = models.TextField(blank=True)
    answer = models.TextField(blank=True)  # Markdown.
    unsure = models.BooleanField(default=False)
    steps = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    sources = models.JSONField(default=list)
    links = models.JSONField(default=list)  # The addresses in the answer that a tool returned.
    carry = models.JSONField(default=dict)  # What the built-in planner needs for "and the week before?".

    class Meta:
        indexes = [models.Index(fields=["workspace", "created_at"])]
        constraints = [
            models.UniqueConstraint(
                fields=["conversation"], condition=Q(status="running"), name="one_running_turn_a_tab"
            )
        ]

    def __str__(self) -> str:
        return self.question

    @property
    def running(self) -> bool:
        return self.status == self.Status.RUNNING

    @property
    def status_line(self) -> str:
        if self.running:
            return "Working…"
        steps = f"{len(self.steps)} step{'s' * (len(self.steps) != 1)}"
        return " · ".join(filter(None, [self.get_status_display(), steps, self.trouble]))


class Event(models.Model):
    """Something that a running turn has to show. When the turn ends it holds all of this, and these go."""

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="events", db_index=False)
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=8)
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["turn", "number"], name="one_event_a_number")]

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"


class Proposal(Owned):
    """A change that the Assistant offered to make."""

    class Status(models.TextChoices):
        OPEN = "open"
        CONFIRMED = "confirmed"
        DECLINED = "declined"

    turn = models.ForeignKey(Turn, models.CASCADE, related_name="proposals")
    action = models.CharField(max_length=32)
    arguments = models.JSONField()
    title = models.CharField(max_length=100)
    changes = models.JSONField()  # Labels and values, as they were shown.
    status = models.CharField(max_length=16, choices=Status, default=Status.OPEN)
    outcome = models.TextField(blank=True)
    url = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.title
