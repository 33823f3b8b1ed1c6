from django.db import models
from django.db.models import Q

from autonomy.terms import Trigger, TurnKind, Verdict
from connect_site.workspaces.models import Owned, User
from knowledge.models import FactVersion
from mail.models import Message, Thread


class Draft(Owned):
    class Status(models.TextChoices):
        HELD = "held"
        RELEASED = "released"  # In the outbox.
        SENT = "sent"
        FAILED = "failed"
        DISCARDED = "discarded"
        WITHDRAWN = "withdrawn"  # Overtaken by a newer draft.

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="drafts")
    messages = models.ManyToManyField(Message, related_name="drafts")  # The ones that it answers.
    status = models.CharField(max_length=16, choices=Status, default=Status.HELD)
    writer = models.CharField(max_length=200, blank=True)  # Empty when a person began it.
    kind = models.CharField(max_length=16, choices=TurnKind, blank=True)
    match = models.FloatField(null=True)
    confidence = models.PositiveSmallIntegerField(null=True)  # In per cent, after the caps.
    trigger = models.CharField(max_length=16, choices=Trigger, blank=True)
    gates = models.JSONField(default=list)  # Every gate's `Result`, in order.
    code = models.CharField(max_length=32, blank=True)  # Why it is or was held,
    reason = models.TextField(blank=True)  # and in plain words.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["thread"], condition=Q(status="held"), name="one_held_draft_a_thread"
            )
        ]

    def __str__(self) -> str:
        return f"Draft for {self.thread}"

    def get_absolute_url(self) -> str:
        return self.thread.get_absolute_url()

    def latest(self) -> "Revision":
        return self.revisions.latest("number")

    @property
    def holds(self) -> list[dict[str, str]]:
        return [result["hold"] for result in self.gates if result["hold"]]


class Revision(Owned):
    """A draft's text at one time. It never changes."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # None is the writer.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["draft", "number"], name="one_revision_a_number")]

    def __str__(self) -> str:
        return self.text

    def traced(self) -> "models.QuerySet[Sentence]":
        citations = Citation.objects.select_related("version__fact__source").defer(
            "version__fact__embedding", "version__fact__words", "version__fact__source__text"
        )
        return self.sentences.prefetch_related(models.Prefetch("citations", citations))


class Sentence(Owned):
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="sentences")
    position = models.PositiveIntegerField()
    text = models.TextField()
    verdict = models.CharField(max_length=16, choices=Verdict)
    why = models.TextField(blank=True)
    promise = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.text


class Citation(Owned):
    sentence = models.ForeignKey(Sentence, models.CASCADE, related_name="citations")
    version = models.ForeignKey(FactVersion, models.SET_NULL, null=True, related_name="citations")

    def __str__(self) -> str:
        return str(self.version or "A Fact whose Source has been deleted")
