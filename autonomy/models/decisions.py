from django.db import models, transaction

from autonomy.models.drafts import Draft
from autonomy.webhooks import events
from connect_site.workspaces.models import Owned, User
from mail.models import Thread


class Decision(Owned):
    """One entry of the decision log.

    A trigger refuses to change or delete it, so it holds codes and ids and never a customer's words, and it
    outlives the thread that it names.
    """

    class Outcome(models.TextChoices):
        RELEASED = "released"
        HELD = "held"
        ESCALATED = "escalated"
        BLOCKED = "blocked"
        NO_REPLY = "no_reply", "No reply needed"
        WITHDRAWN = "withdrawn"
        REDRAFT = "redraft", "Asked for a new draft"
        DISCARDED = "discarded"
        SENT = "sent"
        FAILED = "failed"
        UNCERTAIN = "uncertain", "Delivery uncertain"
        RESTORED = "restored"
        UNDONE = "undone"
        FORWARDED = "forwarded"
        ACKNOWLEDGED = "acknowledged", "Said “we have your mail”"
        CHANGED = "changed", "Changed the thread"
        REVIEWED = "reviewed", "Reviewed an escalation"

    thread = models.ForeignKey(
        Thread, models.DO_NOTHING, db_constraint=False, null=True, related_name="decisions"
    )
    draft = models.ForeignKey(
        Draft, models.DO_NOTHING, db_constraint=False, null=True, related_name="decisions"
    )
    outcome = models.CharField(max_length=16, choices=Outcome)
    code = models.CharField(max_length=32, blank=True)
    confidence = models.PositiveSmallIntegerField(null=True)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # None is Connect itself.

    class Meta:
        verbose_name_plural = "decision log"
        indexes = [models.Index(fields=["workspace", "created_at"])]

    def __str__(self) -> str:
        return self.get_outcome_display()

    @classmethod
    @transaction.atomic(savepoint=False)
    def log(
        cls, about: Thread | Draft, outcome: str, *, code: str = "", by: User | None = None
    ) -> "Decision":
        draft, thread_id = (about, about.thread_id) if isinstance(about, Draft) else (None, about.pk)
        decision = cls.objects.create(
            workspace_id=about.workspace_id,
            thread_id=thread_id,
            draft=draft,
            outcome=outcome,
            code=code,
            confidence=draft.confidence if draft else None,
            by=by,
        )
        events.announce(decision)
        return decision
