"""Size charts and rate tables: the encoders cannot tell that 174 cm lies in 170-178 cm."""

import re

_NUMBER = r"(?<![\d.,])(\d{1,6}(?:,\d{3})?(?:\.\d{1,3})?)"
_RANGE = re.compile(rf"{_NUMBER} ?(?:-|–|to) ?{_NUMBER} ?([a-z]{{1,12}})\b")
_MEASURE = re.compile(rf"{_NUMBER} ?([a-z]{{1,12}})\b")


def within_range(story: str, row: str) -> bool | None:
    """Whether a measure that the customer gave lies in a range of the row. None if none can be compared."""
    given = [(_value(number), unit.removesuffix("s")) for number, unit in _MEASURE.findall(story.lower())]
    tests = [
        _value(low) <= value <= _value(high)
        for low, high, unit in _RANGE.findall(row.lower())
        for value, given_unit in given
        if given_unit == unit.removesuffix("s")
    ]
    return any(tests) if tests else None


def _value(number: str) -> float:
    return float(number.replace(",", ""))
