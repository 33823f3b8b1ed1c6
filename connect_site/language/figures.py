"""The parts of a text that must be exactly right: quantities, amounts, dates, times, links and codes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from connect_site.language.numerals import NUMBER, number
from connect_site.language.units import CENTS, CURRENCY, SIGN, UNIT, in_base_unit, unit_named


class Kind(StrEnum):
    NUMBER = "number"  # Its unit is "" when it has none that we know, as in "6 places".
    MONEY = "money"
    TIME = "time"  # "6:30" with the unit "am", "pm", or "" when the text does not say.
    DATE = "date"  # "12-25" with the year, if given, as its unit. A month alone is "12-".
    WEEKDAY = "weekday"
    LINK = "link"
    EMAIL = "email"
    PHONE = "phone"
    CODE = "code"


@dataclass(frozen=True)
class Figure:
    """Equal however it is spelt: "seven days" is "7-day"."""

    kind: Kind
    value: Decimal | str
    unit: str = ""
    text: str = field(default="", compare=False)
    start: int = field(default=0, compare=False)
    end: int = field(default=0, compare=False)

    @property
    def measure(self) -> tuple[Decimal | str, str]:
        """Value and unit after exact conversion, so that 2 weeks is 14 days."""
        return (
            in_base_unit(self.value, self.unit)
            if isinstance(self.value, Decimal)
            else (self.value, self.unit)
        )


class Amount(NamedTuple):
    value: Decimal
    currency: str


def figures(text: str, *, implied: bool = False) -> list[Figure]:
    """Every figure, in order. Both ends of "3 to 5 days" get the unit, and "Mon-Fri" gives five days.

    `implied` adds the words that may or may not be meant as a count, such as "one" or "a week".
    """
    found = []
    rest = text.replace("\xa0", " ")
    for pattern, read in (*_READERS, *(_IMPLIED if implied else ())):
        kept, position = [], 0
        for match in pattern.finditer(rest):
            if values := list(read(match)):
                start, end = match.span()
                found += [
                    Figure(kind, value, unit, text[start:end], start, end) for kind, value, unit in values
                ]
                kept += [rest[position:start], "\0" * (end - start)]
                position = end
        rest = "".join([*kept, rest[position:]])
    return sorted(found, key=lambda figure: figure.start)


def amounts(text: str) -> set[Amount]:
    """The sums of money that a text states."""
    return {Amount(Decimal(f.value), f.unit) for f in figures(text) if f.kind is Kind.MONEY}


_Values = Iterator[tuple[Kind, Decimal | str, str]]
_Match = re.Match[str]

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FULL_MONTH = "January|February|March|April|June|July|August|September|October|November|December"
_MONTH = rf"(?:{_FULL_MONTH}|(?-i:May|MAY)|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\b"
_WEEK = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_FULL_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b"
_WEEKDAY = rf"(?:{_FULL_WEEKDAY}|(?-i:Mon|Tues?|Wed|Thu|Thurs?|Fri|Sat|Sun)\b)"
_TO = r"(?: ?[-–—] ?| (?:to|through|until|till) )"
_OR = rf"(?:{_TO}|-? or | ?[x×] ?)"
_NTH = "(?:st|nd|rd|th)"
_CLOCK = r"\d{1,2}(?:[:.][0-5]\d)?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_HALF_DAY = r"[ap](?:m\b|\.m\b\.?)"
_END = r"(?![^\W_]|['’]s\b)"
_WEIGHING = re.compile(r"\b(?:weigh\w*|heav\w+|lighter|loads?|lift\w*|capacity|lbs?|kg|ounces?)\b", re.I)


def _email(match: _Match) -> _Values:
    yield Kind.EMAIL, match[0].casefold(), ""


def _link(match: _Match) -> _Values:
    host, slash, path = re.sub(r"(?i)^(?:https?://)?(?:www\.)?", "", match[0]).partition("/")
    yield Kind.LINK, (host.casefold() + slash + path).rstrip("/"), ""


def _phone(match: _Match) -> _Values:
    if len(digits := re.sub(r"\(0\)|[^\d+]", "", match[0])) >= 9:
        yield Kind.PHONE, digits, ""


def _numeric_date(match: _Match) -> _Values:
    first, second, third = (int(part) for part in re.split("[-/.]", match[0]))
    if first > 31:
        yield Kind.DATE, f"{second}-{third}", str(first)
    elif first > 12 or first == second:
        yield Kind.DATE, f"{second}-{first}", str(third)
    elif second > 12:
        yield Kind.DATE, f"{first}-{second}", str(third)
    else:  # 01/02/2027 is January or February, so it only matches itself.
        yield Kind.DATE, f"{first}/{second}", str(third)


def _date(match: _Match) -> _Values:
    parts = match.groupdict()
    month = _MONTHS.index(parts["month"].casefold()[:3]) + 1
    for day in [str(int(parts[name])) for name in ("from", "day") if parts.get(name)] or [""]:
        yield Kind.DATE, f"{month}-{day}", parts["year"] or ""


def _weekdays(match: _Match) -> _Values:
    name = match[0].casefold()
    if name.startswith("week"):
        first, last = (5, 6) if name.startswith("weekend") else (0, 4)
    else:
        first, last = (_WEEK.index(day.casefold()[:3]) for day in (match[1], match[2] or match[1]))
    for step in range((last - first) % 7 + 1):
        yield Kind.WEEKDAY, _WEEK[(first + step) % 7], ""


def _time(match: _Match) -> _Values:
    parts = match.groupdict()
    if name := parts.get("name"):
        yield Kind.TIME, "12:00", "am" if name.casefold() == "midnight" else "pm"
    for clock, half in ((parts.get("from"), ""), (parts.get("clock"), parts.get("half") or "")):
        if clock:
            hours, _, minutes = clock.replace(".", ":").partition(":")
            hour = int(number(hours))
            if not half and (hours.startswith("0") or hour >= 7):  # Nobody writes 9pm as "9:00".
                half = "p" if 12 <= hour < 24 else "a"
            yield Kind.TIME, f"{hour % 12 or 12}:{minutes or '00'}", half and f"{half[0].lower()}m"


def _money(match: _Match) -> _Values:
    parts = match.groupdict()
    currency, scale = unit_named(parts["unit"]), Decimal(1)
    if currency in CENTS:
        currency, scale = CENTS[currency], Decimal("0.01")
    elif short := parts.get("scale"):
        scale = Decimal({"k": 10**3, "m": 10**6, "bn": 10**9}[short.casefold()])
    clause = re.split(
        r"[.;]\s|\b(?:costs?|pay|fee|charge|price)", match.string[max(0, match.start() - 40) : match.start()]
    )[-1]
    after = match.string[match.end() : match.end() + 12]
    weight = parts["unit"].casefold().startswith("pound") and (
        _WEIGHING.search(clause) or re.match(r" (?:in weight|of (?!cre|cash|sav|your))| ?\(\d", after)
    )
    for written in filter(None, (parts.get("from"), parts["number"])):
        yield (
            (Kind.NUMBER, number(written), "lb")
            if weight
            else (Kind.MONEY, number(written) * scale, currency)
        )


def _quantity(match: _Match) -> _Values:
    parts = match.groupdict()
    for position, written in enumerate(filter(None, (parts.get("from"), parts["number"]))):
        value = -number(written) if parts.get("minus") and not position else number(written)
        yield Kind.NUMBER, value, unit_named(parts["unit"]) if parts.get("unit") else ""


def _period(match: _Match) -> _Values:
    yield Kind.NUMBER, Decimal("0.5" if match["half"] else 1), unit_named(match["unit"])


def _code(match: _Match) -> _Values:
    word = match[0]
    if re.search(r"\d", word) and not re.fullmatch(rf"[\d-]+(?:{_NTH}|s|x|(?:-[a-z]+)+)?", word):
        yield Kind.CODE, word.upper().replace("-", ""), ""


def _counted(match: _Match) -> _Values:
    word = match[0].casefold()
    count = 1 if word in ("one", "once", "single", "first") else 3 if word == "third" else 2
    yield Kind.NUMBER, Decimal(count), ""


def _readers(
    *rows: tuple[str, Callable[[_Match], _Values]],
) -> list[tuple[re.Pattern[str], Callable[[_Match], _Values]]]:
    return [(re.compile(pattern, re.I | re.A), read) for pattern, read in rows]


_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d)\b)?"
_AND = r"(?(between) and |(?!))"
_RANGE = rf"(?P<between>(?<=between ))?(?:(?P<from>{NUMBER})(?:{_OR}|{_AND}))?(?P<number>{NUMBER})"
_PATH = r"[^\s<>\"\])]{0,2000}[\w/=#-]"
_DAY = rf"(?:(?P<from>\d\d?){_NTH}?(?:{_OR}| and ))?(?P<day>\d\d?){_NTH}?"
_MINUS = r"(?P<minus>(?<![^\s(])[-−](?=\d)|\bminus )?"
_PERIOD = r"(?P<half>half )?an? (?P<unit>minute|hour|(?:working |business )?day|week|fortnight|month|year)\b"
_LASTING = "|".join(  # "Within a week" is a figure, but "on a working day" and "twice a year" are not.
    rf"(?<=\b{word} )"
    for word in ("within", "for", "in", "after", "about", "over", "under", "than", "up to", "take", "takes")
)

# In order: each reader takes its text away from those that follow.
_READERS = _readers(
    (r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}", _email),
    (rf"\bhttps?://{_PATH}", _link),
    (rf"(?<![\w.-])(?:[a-z0-9-]{{1,63}}\.){{1,8}}(?-i:[a-z]{{2,24}}|[A-Z]{{2,8}})\b(?:[/?]{_PATH})?", _link),
    (r"(?<![\w./-])(?:\d{4}-\d\d-\d\d|\d\d?([-/.])\d\d?\1\d{4}|\d\d?/\d\d?/\d\d)(?![\w/-])", _numeric_date),
    (r"(?<![\w.,:-])(?:\+\d|\(?0\d|\(?(?:1-)?\d{3}\)?[ .-]\d{3}[ .-](?=\d{4}\b))[\d ()-]{2,16}\d\b", _phone),
    (rf"(?<![\w:.£$€]){_DAY} (?:of )?(?P<month>{_MONTH}){_YEAR}", _date),
    (rf"\b(?P<month>{_MONTH})\.? (?:the )?{_DAY}\b(?![:.]\d){_YEAR}", _date),
    (rf"\b(?P<month>(?-i:{_FULL_MONTH}|(?<=[a-z] )May))\b{_YEAR}", _date),
    (
        rf"(?<![\w:.])(?:(?P<from>{_CLOCK}){_TO})?(?P<clock>{_CLOCK}) ?(?:(?P<half>{_HALF_DAY})|o['’]clock)",
        _time,
    ),
    (r"(?<![\w:.])(?P<clock>(?:[01]?\d|2[0-4]):[0-5]\d)\b|\b(?:12 )?(?P<name>noon|midday|midnight)\b", _time),
    (
        rf"(?<![a-z])(?P<unit>{SIGN}) ?(?:(?P<from>{NUMBER})[-–])?(?P<number>{NUMBER})"
        r"(?P<scale>(?:k|m|bn)\b)?",
        _money,
    ),
    (rf"(?<![\w.]){_RANGE}(?P<scale>k)?[ -]?(?P<unit>{CURRENCY})(?!\w)", _money),
    (r"(?<![\w.])(?P<number>\d\d?(?:\.\d\d?)?)(?P<unit>(?-i:p))\b", _money),
    (rf"{_MINUS}(?<![\w.])(?<![A-Z]-){_RANGE}\+?[ -]?(?P<unit>{UNIT}){_END}", _quantity),
    (rf"(?:{_LASTING}|(?=half )){_PERIOD}", _period),
    (rf"\b({_WEEKDAY})(?:{_TO}({_WEEKDAY}))?|\bweek(?:day|end)s?\b", _weekdays),
    (r"(?<![\w.-])(?:v?\d{1,6}(?:\.\d{1,6}){2,5}|\w{1,40}(?:-\w{1,40}){0,5})", _code),
    (rf"{_MINUS}(?!one\b(?![ -](?:hundred|thousand|million)))(?P<number>{NUMBER})", _quantity),
)
_IMPLIED = _readers(
    (rf"\b{_PERIOD}", _period),
    (r"\b(?:one|once|single|first|twice|both|pair|second|third)\b", _counted),
)
