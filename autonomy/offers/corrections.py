"""Tells a sentence that puts a Fact right from one that speaks of another case."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from autonomy.contradictions import contradiction
from autonomy.tracing.exactness import states
from autonomy.tracing.opposites import NOT
from autonomy.tracing.wording import Wording
from connect_site.language.numerals import NUMBER
from connect_site.language.sentences import split_sentences
from connect_site.language.terms import words
from knowledge.derivation.cues import leans
from knowledge.models import Fact
from knowledge.wording import meaning

_OF_CHANGE = meaning("now actually longer anymore days new standard normal usual full currently")
_CASE = re.compile(r"\b(?:if|unless|when|except|during|only)\b.*", re.I)
_TIMED = re.compile(r"day|week|month|year")


@dataclass(frozen=True)
class Correction:
    fact: Fact
    old: str  # One sentence of the Fact,
    new: str  # and what would take its place.


def correction(
    sentence: str, facts: Sequence[Fact], *, cited: Sequence[Fact], said: Sequence[str], asked: str
) -> Correction | None:
    """A line that the reply still says is not being corrected. Only a cited Fact can be meant by "it"."""
    sentence = re.sub(r"^(?:Yes|No), (\w)", lambda match: match[1].upper(), sentence)
    new = Wording(sentence)
    for fact in facts:
        for line in split_sentences(fact.text):
            if line.endswith("?") or any(line in one for one in said):
                continue
            old = Wording(line)
            if leans(sentence) and not meaning(new.prose) - meaning(fact.statement) - _OF_CHANGE:
                if fact in cited and (swapped := _with_figure(old, new)):
                    return Correction(fact, line, swapped)
            elif _same_case(new, old, fact, asked) and contradiction([sentence], [line]):
                # Staff often restate only the figure, and the Fact's conditions must outlive that.
                partial = meaning(old.prose) - meaning(new.prose) or len(old.figures) > len(new.figures)
                return Correction(fact, line, (partial and _with_figure(old, new)) or sentence)
    return None


def _same_case(new: Wording, old: Wording, fact: Fact, asked: str) -> bool:
    """ "Carbon paddles" and "delivery to Norway" are narrower, and "kayaks" is another subject."""
    ours, theirs = meaning(new.prose), meaning(old.prose)
    known = meaning(fact.statement)
    added = ours - known - _OF_CHANGE
    if not ours & known or (added and len(ours & theirs) * 2 <= len(theirs)):
        return False
    narrowing = meaning(" ".join([asked, *new.names, *_CASE.findall(new.prose), *words(new.prose)[:1]]))
    for word, following in pairwise(new.prose.split()):
        if meaning(following) & known:
            narrowing |= meaning(word)
        if word in ("to", "for", "on"):
            narrowing |= meaning(following)
    return not added & narrowing


def _with_figure(old: Wording, new: Wording) -> str:
    """The old sentence with the new figure, if just one has changed."""
    pairs = {
        (was.start, was.end, now.text): (was, now)
        for was in old.figures
        for now in new.figures
        if was.kind is now.kind
        and (was.unit == now.unit or (_TIMED.search(was.unit) and _TIMED.search(now.unit)))
        and not (states(new, was) and states(old, now))
        and (was.unit, was.value) != (now.unit, now.value)
    }
    if len(pairs) != 1 or bool(NOT.search(old.prose)) != bool(NOT.search(new.prose)):
        return ""
    [(was, now)] = pairs.values()
    text, numbers = now.text, [list(re.finditer(NUMBER, one.text, re.I)) for one in (was, now)]
    if was.unit == now.unit and len(numbers[0]) == len(numbers[1]) == 1:  # "2-year" becomes "3-year".
        text = was.text.replace(numbers[0][0][0], numbers[1][0][0], 1)
    return old.text[: was.start] + text + old.text[was.end :]
