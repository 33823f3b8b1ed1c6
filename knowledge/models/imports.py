from django.contrib.postgres.fields import ArrayField
from django.db import models

from connect_site.workspaces.models import User
from knowledge.models.sources import Source, Use


class Import(Use):
    """One file on its way to being a Source."""

    class State(models.TextChoices):
        WAITING = "waiting"
        LEARNING = "learning"  # It has been read, and its new Facts are being embedded.
        DONE = "done"
        FAILED = "failed"

    UNFINISHED = (State.WAITING, State.LEARNING)

    batch = models.UUIDField(db_index=True)  # Shared by the files that were given together.
    name = models.CharField(max_length=500)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    source = models.ForeignKey(Source, models.CASCADE, null=True, related_name="imports")
    may_replace = models.BooleanField(default=True)  # The Source that came from a file of the same name.
    restores = models.JSONField(null=True)  # From an export: what the Source is, and what staff did to it.
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    title = models.CharField(max_length=500, blank=True)
    text = models.TextField(blank=True)  # The outline, until it is swapped in.
    to_embed = models.PositiveIntegerField(default=0)
    embedded = models.PositiveIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)  # At the step in hand.
    outcome = models.TextField(blank=True)  # What changed, or why nothing did.

    class Meta:
        indexes = [models.Index(fields=["state", "workspace", "created_at"])]

    def __str__(self) -> str:
        return self.name

    @property
    def finished(self) -> bool:
        return self.state not in self.UNFINISHED


class Upload(models.Model):
    """An import's bytes, until they have been read."""

    job = models.OneToOneField(Import, models.CASCADE, primary_key=True, related_name="upload")
    content = models.BinaryField()

    def __str__(self) -> str:
        return str(self.job)


class Staged(models.Model):
    """The vectors of some new Facts, kept aside until the whole import is ready."""

    job = models.ForeignKey(Import, models.CASCADE, related_name="staged")
    number = models.PositiveIntegerField()  # Of the first statement.
    statements = ArrayField(models.TextField())
    vectors = models.BinaryField(default=b"")  # Little-endian float32.
    embedding_model = models.CharField(max_length=200, blank=True)  # It may change before the import ends.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "number"], name="one_staged_a_number")]

    def __str__(self) -> str:
        return f"{self.job} from {self.number}"
