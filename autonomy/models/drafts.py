from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Greatest, Least, Substr

from autonomy.models.follow_ups import FollowUp
from autonomy.terms import Trigger, TurnKind, Verdict
from connect_site.workspaces.models import Owned, User
from knowledge.models import FactVersion
from mail.models import Message, Thread

SURROUNDINGS = 120  # Characters of a Source shown on each side of a Fact.


class Draft(Owned):
    class Status(models.TextChoices):
        HELD = "held"
        RELEASED = "released"  # In the outbox.
        SENT = "sent"
        FAILED = "failed"
        DISCARDED = "discarded"
        WITHDRAWN = "withdrawn"  # Overtaken by a newer draft.

    class Purpose(models.TextChoices):
        REPLY = "reply"
        FOLLOW_UP = "follow_up"
        FORWARD = "forward"
        ACKNOWLEDGEMENT = "acknowledgement"  # “We have your mail.”

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="drafts")
    purpose = models.CharField(max_length=16, choices=Purpose, default=Purpose.REPLY)
    follow_up = models.ForeignKey(FollowUp, models.SET_NULL, null=True, related_name="drafts")
    to = models.EmailField(blank=True)  # Only a forward goes to somebody other than the thread's contact.
    cc = ArrayField(models.EmailField(), default=list, blank=True)
    messages = models.ManyToManyField(Message, related_name="drafts")  # The ones that it answers.
    status = models.CharField(max_length=16, choices=Status, default=Status.HELD)
    writer = models.CharField(max_length=200, blank=True)  # Empty when a person began it.
    kind = models.CharField(max_length=16, choices=TurnKind, blank=True)
    match = models.FloatField(null=True)
    confidence = models.PositiveSmallIntegerField(null=True)  # In per cent, after the caps.
    trigger = models.CharField(max_length=16, choices=Trigger, blank=True)
    trigger_was_fair = models.BooleanField(null=True)
    memory = models.JSONField(default=list)  # What applied when it was written, and what that overrode.
    gates = models.JSONField(default=list)  # Every gate's `Result`, in order.
    code = models.CharField(max_length=32, blank=True)  # Why it is or was held,
    reason = models.TextField(blank=True)  # and in plain words.

    class Meta:
        indexes = [models.Index(fields=["workspace", "created_at"])]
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
    def aside(self) -> bool:
        return self.purpose in (self.Purpose.FORWARD, self.Purpose.ACKNOWLEDGEMENT)

    @property
    def recipients(self) -> list[str]:
        return list(dict.fromkeys([self.to or self.thread.contact.address, *self.cc]))

    @property
    def holds(self) -> list[dict[str, str]]:
        return [result["hold"] for result in self.gates if result["hold"]]

    @property
    def hold_codes(self) -> set[str]:
        return {hold["code"] for hold in self.holds}


class DraftFile(Owned):
    draft = models.ForeignKey(Draft, models.CASCADE, related_name="files")
    name = models.TextField()
    content_type = models.TextField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name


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
        """Its sentences, each citation with its Fact's place in the Source: `before`, `itself`, `after`."""
        text, start, end = (F(f"version__fact__{name}") for name in ("source__text", "start", "end"))
        citations = (
            Citation.objects.select_related("version__fact__source")
            .defer("version__fact__embedding", "version__fact__words", "version__fact__source__text")
            .annotate(
                before=Substr(text, Greatest(start - SURROUNDINGS, 0) + 1, Least(start, SURROUNDINGS)),
                itself=Substr(text, start + 1, end - start),
                after=Substr(text, end + 1, SURROUNDINGS),
            )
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
