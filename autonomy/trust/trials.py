"""Records what a person who has read a draft made of it. The caller holds the thread's lock."""

from django.utils import timezone

from autonomy.gates import Code
from autonomy.models import Draft, Revision, Trial
from autonomy.trust import standings
from autonomy.trust.edits import outcome_of
from autonomy.trust.stored import GATE_4, judged


def note(draft: Draft, *, sent: Revision | None) -> None:
    """`sent` is None if they turned the draft down."""
    found = judged(Draft.objects.filter(pk=draft.pk), 1)
    if not found or not found[0].fit:
        return
    [one] = found
    outcome = outcome_of(draft.revisions.earliest("number"), sent) if sent else Trial.Outcome.DISCARDED
    with standings.changing(draft.workspace, draft.writer) as (policy, standing):
        budget = policy.error_budget or standing.last_budget  # Lifting the budget for a while hides nothing.
        Trial.objects.update_or_create(
            workspace_id=draft.workspace_id,
            draft=draft,
            defaults={
                "created_at": timezone.now(),
                "writer": draft.writer,
                "channel": one.channel,
                "confidence": one.confidence,
                "drafted_at": one.drafted_at,
                "outcome": outcome,
                "counts": not one.holds.isdisjoint(GATE_4),
                "checked_against": budget if one.holds == {Code.SPOT_CHECK} else None,
            },
        )


def forget(draft: Draft) -> None:
    """The decision was taken back."""
    if trial := Trial.objects.filter(draft=draft).first():
        with standings.changing(draft.workspace, draft.writer):
            trial.delete()
