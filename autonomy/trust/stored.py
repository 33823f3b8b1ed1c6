"""Reads a draft's stored gate results, leaving out what depended on the settings of the time."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from autonomy.gates import Code
from autonomy.models import Draft, Sentence

GATE_4 = (Code.CHANNEL_OFF, Code.NOT_EARNED, Code.SPOT_CHECK)


@dataclass(frozen=True)
class Judged:
    pk: UUID
    drafted_at: datetime
    channel: str
    confidence: int
    fit: bool  # Some setting of the threshold and the switches would have let it go.
    holds: frozenset[str]
    outcome: str  # Of its trial, if it has had one.

    def passes(self, threshold: int, channels: list[str]) -> bool:
        return self.fit and self.confidence >= threshold and self.channel in channels


def judged(drafts: QuerySet[Draft], most: int) -> list[Judged]:
    """The newest of these that the agent wrote and put to the gates."""
    # Owning a promise wipes its hold from the stored results, but the gates would hold it again.
    promises = Sentence.objects.filter(revision__draft=OuterRef("pk"), revision__number=1, promise=True)
    rows = (
        drafts.filter(purpose=Draft.Purpose.REPLY, confidence__isnull=False)
        .exclude(writer="")
        .exclude(gates=[])
        .annotate(promises=Exists(promises))
        .order_by("-created_at")
        .values_list(
            "pk", "created_at", "thread__channel", "confidence", "gates", "promises", "trial__outcome"
        )
    )
    found = []
    for pk, drafted_at, channel, confidence, gates, promised, outcome in rows[:most]:
        holds = frozenset(result["hold"]["code"] for result in gates if result["hold"])
        floor = max(result["floor"] for result in gates)
        fit = holds <= {Code.LOW_CONFIDENCE, *GATE_4} and not promised and confidence >= floor
        found.append(Judged(pk, drafted_at, channel, confidence or 0, fit, holds, outcome or ""))
    return found
