"""The run of days that a question names, on the workspace's own calendar. Weeks start on Monday."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta

from assistant.chat.planner.wording import Wording, phrase

DAY = timedelta(days=1)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
    "november", "december",
)  # fmt: skip
_COUNTS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
NUMBERS = {word: value for value, word in enumerate(_COUNTS.split(), 1)} | {"twenty": 20, "thirty": 30}
_VAGUE = {"a": 1, "an": 1, "couple": 2, "couple of": 2, "a couple of": 2, "few": 3, "a few": 3}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "quarter": 90, "year": 365}

NUMBER = rf"(?:\d{{1,3}}|{'|'.join(NUMBERS)})"
_AMOUNT = rf"(?P<n>{NUMBER}|a couple of|couple of|couple|a few|few|an|a)"
_UNIT = "(?P<unit>day~|week~|fortnight~|month~|quarter~|year~|hour~)"
_WEEKDAY = f"(?P<weekday>{'|'.join(WEEKDAYS)}|mon|tues?|weds?|thur?s?|fri)"
_MONTH = f"(?P<month>{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)"
_DATE = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?: (?P<year>20\d\d))?"
_BEFORE_A_MONTH = re.compile(r"(?:^|\b(?:in|by|for|of|to|and|about|during|until|before|after|since|from) )$")


@dataclass(frozen=True)
class Period:
    first: date | None
    last: date | None
    said: str = ""  # "last week"; empty when the dates say it all.

    def __str__(self) -> str:
        dates = self._dates()
        if self.said:
            return f"{self.said} ({dates})"
        return (
            dates
            if not (self.first and self.last)
            else f"{'on' if self.first == self.last else 'in'} {dates}"
        )

    def _dates(self) -> str:
        if not (self.first and self.last):
            return f"from {short(self.first)} on" if self.first else f"up to {short(self.last or date.max)}"
        if self.first == self.last:
            return short(self.first)
        same_month = self.first.replace(day=1) == self.last.replace(day=1)
        return f"{self.first.day if same_month else short(self.first)}–{short(self.last)}"

    def stepped(self, unit: str, steps: int) -> "Period | None":
        """The day, week or month before or after this period."""
        if not (self.first and self.last):
            return None
        length = (self.last - self.first).days + 1
        whole = _whole(unit, self.first)
        if unit == "period" or (whole and whole.first != self.first and length == _DAYS_IN[unit]):
            return Period(self.first + steps * length * DAY, self.last + steps * length * DAY)
        return _whole(unit, self.first if steps < 0 else self.last, steps)


def short(day: date) -> str:
    return f"{day.day} {day:%b}"


def number(word: str) -> int:
    return int(word) if word.isdigit() else (NUMBERS | _VAGUE)[word]


def take_period(wording: Wording, today: date, *, ahead: bool = False) -> Period | None:
    """`ahead` is for things that fall due, where "Friday" is the next one. A date that cannot be is left."""
    if found := wording.peek(_DAYS_OF_A_MONTH):
        last = _on_date(found, today, ahead)
        if last and last.first and 0 < int(found["from"]) <= last.first.day:
            wording.take(_DAYS_OF_A_MONTH)
            return Period(last.first.replace(day=int(found["from"])), last.last)
    if not (first := _take_one(wording, today, ahead)):
        return None
    period, before, place = first
    if before in ("between", "from") and (second := _take_one(wording, today, ahead)):
        ends = (period, second[0]) if place < second[2] else (second[0], period)
        return Period(ends[0].first, ends[1].last)
    if before in ("to", "and", "until") and (second := _take_one(wording, today, ahead)):
        if second[1] in ("between", "from"):
            return Period(second[0].first, period.last)
        # Two periods that make no range: a word of one is left in sight, so that the question is unclear.
        wording.words[second[2]].taken = False
        return None
    if before == "since" and period.first:
        since = period.said.removeprefix("in ") or f"{period.first:%a} {short(period.first)}"
        return Period(period.first, today, f"since {since}")
    if before == "after" and period.last:
        return Period(period.last + DAY, None)
    if before == "before" and period.first:
        return Period(None, period.first - DAY)
    return Period(None, period.last) if before in ("by", "until") else period


def _take_one(wording: Wording, today: date, ahead: bool) -> tuple[Period, str, int] | None:
    for pattern, read in _FORMS:
        if (found := wording.peek(pattern)) and (period := read(found, today, ahead)):
            words = wording.within(found)
            wording.take(pattern)
            place = next(index for index, word in enumerate(wording.words) if word is words[0])
            earlier = [word for word in wording.words[:place] if word.text not in ("the", "of", "start")]
            before = earlier[-1] if earlier and not earlier[-1].taken else None
            if before and before.text in ("since", "after", "before", "by", "until", "between"):
                before.taken = True
            return period, before.text if before else "", place + len(words) - 1
    return None


def _whole(unit: str, inside: date, steps: int = 0) -> Period | None:
    if unit in ("day", "week", "fortnight"):
        length = _DAYS_IN[unit]
        first = inside - (inside.weekday() if length > 1 else 0) * DAY + steps * length * DAY
        return Period(first, first + (length - 1) * DAY)
    if months := {"month": 1, "quarter": 3, "year": 12}.get(unit):
        start = ((inside.year * 12 + inside.month - 1) // months + steps) * months
        first, after = (date(index // 12, index % 12 + 1, 1) for index in (start, start + months))
        return Period(first, after - DAY)
    return None


def _named(period: Period | None, said: str) -> Period | None:
    return Period(period.first, period.last, said) if period else None


def _length(found: re.Match[str]) -> int:
    amount, unit = number(found["n"] or "1"), found["unit"].removesuffix("s")
    return -(-amount // 24) + 1 if unit == "hour" else amount * _DAYS_IN.get(unit, 0)


def _rolling(found: re.Match[str], today: date, _: bool) -> Period | None:
    days = _length(found)
    if found["way"] in ("next", "coming"):
        return _next_days(days, today)
    return Period(today - (days - 1) * DAY, today, f"in the past {days} days") if days else None


def _from_now(found: re.Match[str], today: date, ahead: bool) -> Period | None:
    return _next_days(_length(found), today) if ahead and not found["unit"].startswith("hour") else None


def _next_days(days: int, today: date) -> Period:
    return Period(today, today + days * DAY, f"in the next {days} days")


def _older(found: re.Match[str], today: date, _: bool) -> Period:
    return Period(None, today - (_length(found) + (found["unit"][0] != "h")) * DAY)


def _ago(found: re.Match[str], today: date, _: bool) -> Period | None:
    return _whole(found["unit"].removesuffix("s"), today, -number(found["n"]))


def _calendar(found: re.Match[str], today: date, _: bool) -> Period | None:
    if found["unit"] == "fortnight":
        return Period(today - 13 * DAY, today, "in the past 14 days")
    way = {"previous": "last", "current": "this", "the": "this"}.get(found["way"], found["way"])
    steps = {"last": -1, "this": 0, "next": 1}[way]
    return _named(_whole(found["unit"], today, steps), f"{way} {found['unit']}")


def _weekend(found: re.Match[str], today: date, ahead: bool) -> Period:
    coming = ahead and not found[0].startswith("last")
    saturday = today + (5 - today.weekday() if coming else -((today.weekday() - 5) % 7)) * DAY
    return Period(saturday, saturday + DAY, "at the weekend")


def _on_weekday(found: re.Match[str], today: date, ahead: bool) -> Period:
    index = next(index for index, name in enumerate(WEEKDAYS) if name.startswith(found["weekday"][:3]))
    back = (today.weekday() - index) % 7
    if found["week"]:
        day = today + (index - today.weekday() + {"last": -7, "this": 0, "next": 7}[found["week"]]) * DAY
    elif found["way"] == "next" or (ahead and found["way"] != "last"):
        day = today + (-back % 7 or (7 if found["way"] == "next" else 0)) * DAY
    else:
        day = today - (back or (7 if found["way"] == "last" else 0)) * DAY
    return Period(day, day)


def _on_date(found: re.Match[str], today: date, ahead: bool) -> Period | None:
    parts = found.groupdict()
    if ahead and found[0] == "may" and not _BEFORE_A_MONTH.search(found.string[: found.start()]):
        return None  # As in "remind me to tell her she may return it".
    if ahead and not parts.get("month") and int(found["day"]) < today.day:
        today = (today.replace(day=1) + 31 * DAY).replace(day=1)  # It is next month's.
    name = parts.get("month") or str(today.month)
    month = int(name) if name.isdigit() else [one[:3] for one in MONTHS].index(name[:3]) + 1
    years = [int(parts["year"])] if parts.get("year") else [today.year + step for step in (-1, 0, 1)]
    try:
        firsts = [date(year, month, int(parts.get("day") or 1)) for year in years]
    except ValueError:
        return None
    past = [day for day in firsts if day <= today]
    first = past[-1] if past and not ahead else min(firsts, key=lambda day: abs(day - today))
    if not parts.get("month") and parts.get("day") and first.year < today.year:
        return None
    if parts.get("day"):
        return Period(first, first)
    return Period(first, first.replace(day=calendar.monthrange(first.year, month)[1]), f"in {first:%B}")


def _day(steps: int, said: str) -> "Read":
    return lambda _, today, __: Period(today + steps * DAY, today + steps * DAY, said)


Read = Callable[[re.Match[str], date, bool], Period | None]
_DAYS_OF_A_MONTH = phrase(
    rf"""
        (?:between |from )(?:the )?(?P<from>\d\d?)(?:st|nd|rd|th)? (?:and|to|
        until) (?:the )?{_DATE} (?:of )?{_MONTH}
    """
)
_WAYS: tuple[tuple[str, Read], ...] = (
    (r"(?P<year>20\d\d)-(?P<month>\d\d)-(?P<day>\d\d)", _on_date),
    (r"(?P<day>\d\d?)/(?P<month>\d\d?)(?:/(?P<year>20\d\d))?", _on_date),
    (rf"(?:(?:{'|'.join(WEEKDAYS)}) )?(?:the )?{_DATE} (?:of )?{_MONTH}{_YEAR}", _on_date),
    (rf"{_MONTH} (?:the )?{_DATE}{_YEAR}", _on_date),
    (r"the (?P<day>\d\d?)(?:st|nd|rd|th)", _on_date),
    (rf"(?!may (?:i|we|not|be|have|\w+ be)\b)(?:(?:the )?month of |last )?{_MONTH}{_YEAR}", _on_date),
    ("(?:the )?day before yesterday", _day(-2, "")),
    ("(?:the )?week before last", lambda _, today, __: _whole("week", today, -2)),
    ("(?:the )?month before last", lambda _, today, __: _whole("month", today, -2)),
    (f"(?:older than|more than|longer than|over|at least) {_AMOUNT} {_UNIT}(?: old| ago)?", _older),
    (f"{_AMOUNT} {_UNIT} (?:ago|back)", _ago),
    (f"(?:in|within) {_AMOUNT} {_UNIT}(?: time)?", _from_now),
    (f"(?:within )?(?P<way>last|past|previous|next|coming) {_AMOUNT} {_UNIT}", _rolling),
    (f"(?P<way>(?:this )?past|(?:in|over|within|for|during) the last|coming) (?P<n>){_UNIT}", _rolling),
    (f"(?:(?P<way>last|this|next) )?{_WEEKDAY}(?: (?:of )?(?P<week>last|this|next) week)?", _on_weekday),
    ("(?:over|at|on|during) the weekend|(?:last|this) weekend", _weekend),
    ("""
        (?P<way>last|previous|this|current|next) (?:calendar )?(?P<unit>week|fortnight|month|quarter|year)s?
    """, _calendar),
    ("(?:start|beginning|end) of (?P<way>the) (?P<unit>week|month|year)", _calendar),
    ("(?P<way>the) (?P<unit>week|month|year) (?:so far|to date)", _calendar),
    ("todays?|this (?:morning|afternoon|evening)|tonight", _day(0, "today")),
    ("yesterdays?(?: morning| afternoon| evening)?", _day(-1, "yesterday")),
    ("overnight|last night", lambda _, today, __: Period(today - DAY, today, "since yesterday")),
    ("tomorrows?", _day(1, "tomorrow")),
)  # fmt: skip
_FORMS = tuple((phrase(pattern), read) for pattern, read in _WAYS)
