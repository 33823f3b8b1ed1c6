"""A mail is most like the part of an article that describes its trouble. The reply needs the part after."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from knowledge.derivation import HEADING_SEPARATOR
from knowledge.derivation.statement import Shape
from knowledge.models import Fact

LONGEST_REMEDY = 1200

_DESCRIBES = re.compile(
    r"(?:the )?(?:problem|issue|symptom|question|abstract|summary|error|cause|environment|diagnos|applies to|"
    r"description|overview|vulnerabilit|affected)",
    re.I,
)
_STEP_NUMBER = re.compile(r"^(?:Step )?(\d\d?)[.):-] ", re.M)
_CAUSE = re.compile(r"(?:the |root |likely )?causes?$", re.I)
_REMEDY = re.compile(
    r"(?:the |local )?(?:resol|solution|answer|work-?around|fix\b|remed|what to do|how to fix|content$|"
    r"problem conclusion)",
    re.I,
)


def remedy_for(best: Fact, article: Sequence[Fact]) -> list[Fact]:
    """The cause and the remedy, if `best` is in a note that has a section for each."""
    title, *sections = _path(best)
    if sections and not (_DESCRIBES.match(sections[-1]) or _REMEDY.match(sections[-1])):
        return []
    # Several notes may share a Source, each under a heading of its own.
    note = [fact for fact in article if _path(fact)[: max(1, len(sections))] == [title, *sections[:-1]]]
    note = [fact for fact in note if len(_path(fact)) == max(1, len(sections)) + 1]
    remedy = [fact for fact in note if _REMEDY.match(_path(fact)[-1])]
    kept = _fitting(remedy, LONGEST_REMEDY)
    if best in remedy and best not in kept:
        kept = _fitting([fact for fact in remedy if fact.passage >= best.passage], LONGEST_REMEDY)
    cause = [fact for fact in note if _CAUSE.match(_path(fact)[-1])]
    return [*_fitting(cause, min(300, LONGEST_REMEDY - length(kept))), *kept] if kept else []


def breaks_off(answer: Sequence[Fact], article: Sequence[Fact]) -> bool:
    """Whether the answer ends partway through numbered steps, which could leave a customer worse off."""
    own = [fact for fact in answer if fact.source_id == answer[0].source_id]
    last = max(own, key=lambda fact: fact.start)
    numbers = _STEP_NUMBER.findall("\n".join(fact.text for fact in own if fact.heading == last.heading))
    rest = "\n".join(
        fact.text for fact in article if fact.start > last.start and fact.heading == last.heading
    )
    following = _STEP_NUMBER.search(rest)
    return bool(numbers and following and int(following[1]) == int(numbers[-1]) + 1)


def steps_after(answer: Sequence[Fact], article: Sequence[Fact]) -> list[Fact]:
    """The steps that a paragraph introduces."""
    last = max(answer, key=lambda fact: fact.start)
    if any(fact.shape != Shape.PROSE for fact in answer):
        return []
    after = dropwhile(lambda fact: fact.start <= last.start, article)
    near = takewhile(lambda f: f.passage <= last.passage + 2 and f.heading.startswith(last.heading), after)
    steps = [fact for fact in near if fact.shape == Shape.LIST][:1]
    return steps if length([*answer, *steps]) <= LONGEST_REMEDY else []


def length(facts: Sequence[Fact]) -> int:
    return sum(len(fact.text) + 1 for fact in facts)


def _fitting(facts: Sequence[Fact], most: int) -> list[Fact]:
    return [fact for count, fact in enumerate(facts, 1) if length(facts[:count]) <= most]


def _path(fact: Fact) -> list[str]:
    return fact.heading.split(HEADING_SEPARATOR)
