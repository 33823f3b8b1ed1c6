"""Runs of whole days, by a workspace's own clock."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.utils import timezone

LENGTHS = (7, 30, 90)
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    zone: ZoneInfo

    @classmethod
    def until_today(cls, length: int, zone: ZoneInfo) -> Self:
        today = timezone.localdate(timezone=zone)
        return cls(today - (length - 1) * DAY, today, zone)

    @property
    def days(self) -> list[date]:
        return [self.first + number * DAY for number in range((self.last - self.first).days + 1)]

    def holds(self, field: str) -> Q:
        start, end = (datetime.combine(day, time.min, self.zone) for day in (self.first, self.last + DAY))
        return Q(**{f"{field}__gte": start, f"{field}__lt": end})
