"""Finds references in a mail. A shape has no repetition, so matching it takes linear time."""

import re

from connect_site.errors import Refused
from knowledge.models import Lookup

MOST_SHAPES = 5
_SHAPE = re.compile(r"[A-Za-z0-9#?](?:[A-Za-z0-9#?_-]{1,38})[A-Za-z0-9#?]")
_WILD = {"#": "[0-9]", "?": "[A-Za-z0-9]"}


def references_in(text: str, lookup: Lookup) -> list[str]:
    """Each once, spelt as the shape spells it."""
    text, found = " ".join(text.split()), []
    for shape in shapes(lookup.shape):
        for match in _pattern(shape, lookup).finditer(text):
            if any(map(str.isdigit, match[1])):  # Or ?????? would take any word for a reference.
                pairs = zip(shape, match[1].upper(), strict=True)
                found.append("".join(typed if fixed in _WILD else fixed for fixed, typed in pairs))
    return list(dict.fromkeys(found))


def shapes(written: str) -> list[str]:
    found = [shape.strip() for shape in written.split(",") if shape.strip()]
    if len(found) > MOST_SHAPES:
        raise Refused(f"Give at most {MOST_SHAPES} shapes.")
    if not all(_SHAPE.fullmatch(shape) and _WILD.keys() & set(shape) for shape in found):
        raise Refused(
            "Write a shape such as HM-####: 3 to 40 letters, digits and hyphens, "
            "with # for each digit that varies and ? for each letter or digit."
        )
    return found


def _pattern(shape: str, lookup: Lookup) -> re.Pattern[str]:
    body = "".join(_WILD.get(mark) or re.escape(mark) for mark in shape)
    before = r"(?<![\w@./-])"
    if not any(map(str.isalpha, shape)):  # A bare number is as likely a year, a price or a postcode.
        names = "|".join(map(re.escape, [*lookup.nouns, "reference", "ref"]))
        before = rf"(?:#|\b(?:{names})s?(?: (?:number|no\.?|id|is)){{0,2}}:? ?)"
    return re.compile(rf"{before}((?a:{body}))(?![\w@]|[-./,][0-9A-Za-z])", re.I)
