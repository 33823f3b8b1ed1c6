"""What counts of errors say about an error rate. Rates and budgets here are shares, from 0 to 1."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

ALPHA = 0.05
# A manager may pick, having seen the reviews, any of 101 thresholds for email, for forms or for both.
CHOICES = 101 * 3
# The rates that `is_under` bets on, as shares of the budget.
BETS = (np.arange(20) + 0.5) / 20
WORSE_ODDS = 4  # CUSUM looks for these times the budget's odds: 17% errors, for a budget of 5%.
ALARM = 4.0  # At 5%, that is four errors in 11 spot checks, five in 20 or six in 30.


class Alarm(NamedTuple):
    """The run of spot checks that raised it, by their positions."""

    first: int
    last: int


def upper_bound(errors: int, reviews: int) -> float:
    """Clopper and Pearson's exact one-sided 95% bound: the rate at which so few errors have a 5% chance."""
    if errors >= reviews:
        return 1.0
    counts = np.arange(errors + 1)
    log_ways = np.append(0, np.cumsum(np.log((reviews - counts[:-1]) / counts[1:])))
    low, high = 0.0, 1.0
    for _ in range(45):
        rate = (low + high) / 2
        chance = np.exp(log_ways + counts * math.log(rate) + (reviews - counts) * math.log1p(-rate)).sum()
        low, high = (rate, high) if chance > ALPHA else (low, rate)
    return high


def is_under(errors: Any, reviews: Any, budget: float) -> Any:
    """Whether the rate is shown to be under the budget. It takes counts, or arrays of them.

    While the rate is at the budget or over it, the mean likelihood ratio of the bets is a supermartingale. By
    Ville's inequality its chance of ever reaching CHOICES / ALPHA, however often we look, is at most
    ALPHA / CHOICES. The ratio grows with the budget, so choosing that after the fact costs nothing.
    """
    logs = np.multiply.outer(errors, np.log(BETS)) + np.multiply.outer(
        reviews - errors, np.log1p(-budget * BETS) - math.log1p(-budget)
    )
    return np.logaddexp.reduce(logs, axis=-1) >= math.log(len(BETS) * CHOICES / ALPHA)


@lru_cache(maxsize=1000)
def reviews_needed(errors: int, reviews: int, budget: float) -> int:
    """How many more, if none of them is an error."""
    return bisect_left(range(10**9), True, key=lambda more: bool(is_under(errors, reviews + more, budget)))


def first_alarm(checks: Iterable[tuple[bool, float]]) -> Alarm | None:
    """Page's CUSUM over spot checks, each of which is whether it was an error, and the budget of its time."""
    level, first = 0.0, 0
    for position, (error, budget) in enumerate(checks):
        level += error * math.log(WORSE_ODDS) - math.log1p((WORSE_ODDS - 1) * budget)
        if level >= ALARM:
            return Alarm(first, position)
        if level <= 0:
            level, first = 0.0, position + 1
    return None
