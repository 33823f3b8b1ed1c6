"""Numbers as people write them: 1,250.50, 5,50, 1½, twenty-five, two and a half."""

import re
import unicodedata
from decimal import Decimal

_SMALL = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|"
    "seventeen|eighteen|nineteen"
)
_TENS = "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split("|"))} | {
    word: 20 + 10 * step for step, word in enumerate(_TENS.split("|"))
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"

_UNDER_100 = rf"(?:(?:{_TENS})(?:[ -](?:one|two|three|four|five|six|seven|eight|nine)\b)?|{_SMALL})\b"
_SPELT = rf"\b(?>(?:{_UNDER_100}|a(?= {_SCALE}))(?:[ -]{_SCALE}(?:(?: and)? {_UNDER_100})?){{0,3}})"
_DIGITS = (
    r"(?:\d{1,3} )?\d/\d{1,2}(?![\d/])|\d{0,3} ?[¼½¾]"
    r"|\d{1,3}(?:[,\u202f]\d{3}){1,5}(?!\d)(?:\.\d{1,6})?|\d{1,3}(?:\.\d{3}){1,5},\d\d(?!\d)"
    r"|\d{1,3},\d\d(?![\d,])|\d{1,30}(?:\.\d{1,9})?|(?<![\w.])\.\d{1,6}"
)
NUMBER = rf"(?:(?<!\d)(?! )(?:{_DIGITS})(?: {_SCALE})?|{_SPELT})(?: and a half)?"


def number(text: str) -> Decimal:
    """The value of something that NUMBER matched."""
    total = group = Decimal(0)
    for word in re.findall(r"[¼½¾]|[^\s¼½¾-]+", text.casefold().replace("\u202f", ",")):
        if (scale := _SCALES.get(word, 0)) >= 1000:
            total, group = total + (group or 1) * scale, Decimal(0)
        elif scale:
            group = (group or Decimal(1)) * scale
        else:
            group += _value(word)
    return total + group


def _value(word: str) -> Decimal:
    if word.isalpha():
        return Decimal("0.5") if word == "half" else Decimal(_WORDS.get(word, 0))
    if word in "¼½¾":
        return Decimal(unicodedata.numeric(word))
    if "/" in word:
        top, bottom = word.split("/")
        return round(Decimal(top) / (Decimal(bottom) or 1), 4)
    if re.search(r",\d\d$", word):
        return Decimal(word.replace(".", "").replace(",", "."))
    return Decimal(word.replace(",", ""))
