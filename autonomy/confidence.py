"""The confidence caps. They are fixed, and never raise a score."""

import math

from autonomy.terms import TurnKind

GOOD_MATCH = 0.55
WEAK_MATCH_CAP = 55
NO_HIT_CAP = 45
MIXED_CAP = 65


def capped(confidence: float, kind: TurnKind, match: float | None) -> int:
    """The writer's 0-1 confidence as a percentage, after the caps. A `match` of None is no hit."""
    percent = math.floor(round(100 * min(max(confidence, 0), 1), 6))  # 79.6% must not pass as 80%.
    if kind == TurnKind.ACTION or (match is not None and match >= GOOD_MATCH):
        return percent
    if kind == TurnKind.MIXED:
        return min(percent, MIXED_CAP)
    return min(percent, NO_HIT_CAP if match is None else WEAK_MATCH_CAP)
