"""Whether two wordings ask the same thing.

Vectors cannot tell: "Do you ship to Sweden?" lies nearer to "Do you ship to Norway?" than most wordings of
that question do. So they only find the pairs, which the entailment model and the judge then read.
"""

import math
import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, TypeVar

from connect_site.ai import encoders
from connect_site.language.terms import content_words, stem, terms, words

Key = TypeVar("Key")

RELATED = 0.4  # The cosine under which a pair is not read.
MOST_READ = 5  # Pairs for one question.
MOST_READ_OF_A_GROUP = 3
LONGEST = 400  # Characters of a question that are read.
SAME = 1.0  # In log odds. Staff can merge what is left apart, so doubt keeps apart.
# A logistic regression on tests/quality/wordings/tuning.txt.
WEIGHTS = {
    "bias": 0.99,
    "cosine": 1.55,
    "one_entails": 0.89,
    "each_entails": 0.2,
    "contradicts": -2.98,
    "judge": 0.37,
    "one_asks_a_price": -3.69,
    "one_asks_a_measure": -1.88,
    "word_swapped": -2.45,
}

_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w-]++|\b[A-Za-z]*+\d\w*+")
_PRICE = re.compile(
    r"\bhow much (?:is|are|for|to)\b|\b(?:a|any|the|you) (?:\w+ )?(?:charge|fee)s?\b|\bprice (?:of|for)\b"
    r"|\b(?:how much|what)\b.{0,60}\b(?:costs?|prices?)\b"
)
_MEASURE = re.compile(
    r"\bhow (?!do|can|to|would|should|could|i\b|we\b|does|is\b)|\bwhat(?:'s| is| time)|\bwhen\b"
)
_SAME_FRAME = 0.7  # The share of their words, in order, that two questions have in common.


def matches(question: str, groups: Mapping[Key, Sequence[str]]) -> list[Key]:
    """The groups of wordings that ask what the question does, the likeliest first."""
    if verbatim := [key for key, some in groups.items() if words(question) in map(words, some)]:
        return verbatim[:1]
    pairs = []
    for key, wordings in groups.items():
        near = sorted(((_cosine(question, one), one) for one in wordings), reverse=True)
        if near and not names_differ(question, near[0][1]):
            pairs += [(cosine, key, one) for cosine, one in near[:MOST_READ_OF_A_GROUP] if cosine >= RELATED]
    same: dict[Key, float] = {}
    for _, key, wording in sorted(pairs, key=lambda pair: -pair[0])[:MOST_READ]:
        if key not in same and (odds := _odds(question, wording)) >= SAME:
            same[key] = odds
    return sorted(same, key=lambda key: -same[key])


@lru_cache(maxsize=5000)
def vector(question: str) -> Any:
    return encoders.embed([question])[0]


def signals(one: str, other: str) -> dict[str, float]:
    one, other = sorted([one[-LONGEST:], other[-LONGEST:]])
    there, back = encoders.entail([(one, other), (other, one)])
    [judged] = encoders.judge([f"{one}\n{other}\nWould you say that these questions are the same?"])
    return {
        "bias": 1.0,
        "cosine": _cosine(one, other),
        "one_entails": max(there.entails, back.entails),
        "each_entails": min(there.entails, back.entails),
        "contradicts": max(there.contradicts, back.contradicts),
        "judge": judged.yes,
        "one_asks_a_price": _only_one(_PRICE, one, other),
        "one_asks_a_measure": _only_one(_MEASURE, one, other),
        "word_swapped": float(_is_a_swap(one, other)),
    }


@lru_cache(maxsize=5000)
def _odds(one: str, other: str) -> float:
    if names_differ(one, other):
        return -math.inf
    return sum(WEIGHTS[name] * value for name, value in signals(one, other).items())


def _cosine(one: str, other: str) -> float:
    return float(vector(one) @ vector(other))


def _only_one(pattern: re.Pattern[str], one: str, other: str) -> float:
    return float(bool(pattern.search(one.lower())) != bool(pattern.search(other.lower())))


def names_differ(one: str, other: str) -> bool:
    """Each names a product, a place or a number that the other does not."""
    return _has_own_name(one, other) and _has_own_name(other, one)


def _has_own_name(text: str, other: str) -> bool:
    known = {_root(word) for word in words(other)}
    return any(_root(word) not in known for word in content_words(" ".join(_NAME.findall(text))))


def _root(word: str) -> str:
    return stem(word)[:4] if word.isalpha() else word  # Norway and Norwegian, but not E100 and E1000.


def _is_a_swap(one: str, other: str) -> bool:
    """The same sentence with another word in it. People who mean the same seldom agree on all the rest."""
    ours, theirs = set(terms(one)), set(terms(other))
    frame = SequenceMatcher(None, words(one), words(other), autojunk=False).ratio()
    return bool(ours - theirs and theirs - ours) and frame >= _SAME_FRAME
