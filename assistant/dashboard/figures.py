"""Adds the tallies up into a period's figures, each with the address of its rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import islice
from urllib.parse import urlencode

from django.db.models import QuerySet, Sum
from django.urls import reverse

from assistant.dashboard.measures import FATES, FIRST_REPLIES, GAPS, LONGER, MAIL, MEASURES, Measure
from assistant.dashboard.periods import Period
from assistant.models import Tally
from connect_site.workspaces.models import Workspace
from knowledge.models import Gap

MOST_GAPS = 6
GAPS_AT_ONCE = 50


@dataclass(frozen=True)
class Figure:
    key: str
    label: str
    count: int
    url: str
    amount: Decimal = Decimal(0)


@dataclass(frozen=True)
class Breakdown:
    total: Figure
    parts: tuple[Figure, ...]

    def part(self, key: str) -> Figure:
        return next(one for one in self.parts if one.key == key)


class Figures:
    def __init__(self, workspace: Workspace, period: Period) -> None:
        self.workspace, self.period = workspace, period
        self._rows_url = reverse("dashboard-rows")

    def of(self, measure: Measure, *, ranked: bool = False) -> Breakdown:
        """Every part in its usual order or, if `ranked`, those that are not zero, largest first."""
        sums = self._sums[measure.slug]
        keys = sorted(sums, key=lambda key: (-sums[key][1], -sums[key][0], key)) if ranked else measure.labels
        return self._breakdown(measure, keys, sums, self.period.first, self.period.last)

    def mail_by_day(self) -> list[tuple[date, Breakdown]]:
        days: dict[date, dict[str, tuple[int, Decimal]]] = {day: {} for day in self.period.days}
        for day, key, count in self._tallies([MAIL.slug]).values_list("day", "key", "count"):
            days[day][key] = (count, Decimal(0))
        return [(day, self._breakdown(MAIL, FATES, sums, day, day)) for day, sums in days.items()]

    def top_gaps(self) -> list[Figure]:
        return list(islice(self._open_gaps(), MOST_GAPS))

    def median_reply(self) -> str:
        """The time within which half of the first replies left."""
        replies, so_far = self.of(FIRST_REPLIES), 0
        for band in replies.parts:
            so_far += band.count
            if so_far and 2 * so_far >= replies.total.count:
                return band.label if band.key == LONGER else f"≤ {band.key}"
        return ""

    @cached_property
    def _sums(self) -> dict[str, dict[str, tuple[int, Decimal]]]:
        sums: dict[str, dict[str, tuple[int, Decimal]]] = defaultdict(dict)
        grouped = self._tallies([slug for slug in MEASURES if slug != GAPS.slug]).values_list(
            "measure", "key"
        )
        for slug, key, count, amount in grouped.annotate(Sum("count"), Sum("amount")):
            sums[slug][key] = (count, amount)
        return sums

    def _open_gaps(self) -> Iterator[Figure]:
        """Answered gaps are left out here, or answering one would mean counting months again."""
        asked = self._tallies([GAPS.slug]).values_list("key").annotate(times=Sum("count"))
        gaps = Gap.within(self.workspace).filter(answer=None).values_list("pk", "question")
        start = 0
        while batch := dict(asked.order_by("-times", "key")[start : start + GAPS_AT_ONCE]):
            questions = {str(pk): question for pk, question in gaps.filter(pk__in=batch)}
            for key, times in batch.items():
                if key in questions:
                    url = self._url(GAPS, key, self.period.first, self.period.last)
                    yield Figure(key, questions[key], times, url)
            start += GAPS_AT_ONCE

    def _tallies(self, slugs: Sequence[str]) -> QuerySet[Tally]:
        days = (self.period.first, self.period.last)
        return Tally.within(self.workspace).filter(measure__in=slugs, day__range=days)

    def _breakdown(
        self,
        measure: Measure,
        keys: Iterable[str],
        sums: dict[str, tuple[int, Decimal]],
        first: date,
        last: date,
    ) -> Breakdown:
        def figure(key: str, count: int, amount: Decimal) -> Figure:
            label = measure.label(key) if key else measure.title
            return Figure(key, label, count, self._url(measure, key, first, last), amount)

        parts = tuple(figure(key, *sums.get(key, (0, Decimal(0)))) for key in keys)
        total = figure("", sum(one.count for one in parts), sum((one.amount for one in parts), Decimal(0)))
        return Breakdown(total, parts)

    def _url(self, measure: Measure, key: str, first: date, last: date) -> str:
        # With its dates, so that a link opened after midnight still shows the rows that were counted.
        query = {"measure": measure.slug, "first": first, "last": last} | ({"key": key} if key else {})
        return f"{self._rows_url}?{urlencode(query)}"
