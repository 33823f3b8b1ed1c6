"""What the policy page says of the reviews."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.db.models import Count

from autonomy.models import Policy, Trial
from autonomy.trust import budget, rates, standings
from autonomy.trust.preview import recent, writer_of

THRESHOLDS = (50, 60, 70, 80, 90, 95)
ENOUGH = 30  # With fewer, even no error at all leaves a bound of about 10% or more.


@dataclass(frozen=True)
class Row:
    threshold: int
    share: float | None  # Of recent drafts that would go out, in per cent.
    outcomes: Counter[str]

    @property
    def reviews(self) -> int:
        return self.outcomes.total()

    @property
    def errors(self) -> int:
        return sum(self.outcomes[outcome] for outcome in Trial.ERRORS)

    @property
    def bound(self) -> float:
        return 100 * rates.upper_bound(self.errors, self.reviews)

    @property
    def too_few(self) -> bool:
        return self.reviews < ENOUGH


def report(policy: Policy) -> dict[str, Any]:
    standing = standings.under(policy, writer_of(policy.workspace))
    trials = standings.counted(standing, policy)
    counts = list(trials.values_list("confidence", "outcome").annotate(Count("pk")))
    channels = policy.channels or standings.EVERY_CHANNEL
    drafts = [one for one in recent(policy.workspace) if one.channel in channels]
    rows = {}
    for threshold in sorted({*THRESHOLDS, policy.threshold}):
        outcomes: Counter[str] = Counter()
        for confidence, outcome, count in counts:
            outcomes[outcome] += count * (confidence >= threshold)
        going = sum(one.passes(threshold, channels) for one in drafts)
        rows[threshold] = Row(threshold, 100 * going / len(drafts) if drafts else None, outcomes)
    checks = trials.filter(checked_against__isnull=False)
    return {
        "standing": standing,
        "present": rows[policy.threshold],
        "rows": list(rows.values()),
        "recent": len(drafts),
        "enough": ENOUGH,
        "checks": checks.count(),
        "failed_checks": checks.filter(outcome__in=Trial.ERRORS).count(),
        "needed": budget.still_needed(standing) if _falls_short(policy, rows[policy.threshold]) else "",
    }


def _falls_short(policy: Policy, row: Row) -> bool:
    limit = policy.error_budget
    return limit is not None and not rates.is_under(row.errors, row.reviews, limit / 100)
