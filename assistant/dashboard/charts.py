"""The sizes of bars and columns, which the templates draw in HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count

from assistant.dashboard.figures import Breakdown, Figure


@dataclass(frozen=True)
class Bar:
    figure: Figure
    length: str  # In CSS.


@dataclass(frozen=True)
class Column:
    day: date
    total: Figure
    stack: list[Bar]


@dataclass(frozen=True)
class Columns:
    columns: list[Column]
    ticks: tuple[int, int, int]


def bars(figures: Sequence[Figure], *, by: str = "count") -> list[Bar]:
    longest = max((getattr(one, by) for one in figures), default=0) or 1
    return [Bar(one, f"{getattr(one, by) / longest:.1%}") for one in figures]


def columns(days: Sequence[tuple[date, Breakdown]]) -> Columns:
    top = _round_top(max(mail.total.count for _, mail in days))
    return Columns(
        [
            Column(day, mail.total, [Bar(one, f"{one.count / top:.1%}") for one in mail.parts])
            for day, mail in days
        ],
        (top, top // 2, 0),
    )


def _round_top(highest: int) -> int:
    """The first round number that holds the highest column and has a whole half."""
    tops = (step * 10**power for power in count() for step in (2, 4, 6, 8, 10, 12, 16))
    return next(top for top in tops if top >= highest)
