"""From the best Fact to a whole answer: its conditions, its exceptions, and the rest of what was asked."""

import re
from collections.abc import Sequence

from assistant.grounding.articles import length, remedy_for, steps_after
from assistant.grounding.inquiries import SHORT_PASSAGE, Inquiry
from assistant.grounding.signals import Rated
from connect_site.language.terms import terms
from knowledge.derivation.statement import Shape
from knowledge.models import Fact

LONGEST_ANSWER = 800
CLOSE_SECOND = 1.0  # In log odds.

_RESTRICTS = re.compile(
    r"\b(?:only|must|unless|except\w*|exclu\w+|cannot|can't|not|never|provided|as long as|subject to|needs?|"
    r"requires?|if)\b",
    re.I,
)
_EXCEPTS = re.compile(r"\b(?:only if|applies only|only applies|unless|except\w*|exclu\w+|not apply)\b", re.I)


def answer_from(inquiry: Inquiry, rated: Sequence[Rated], article: Sequence[Fact]) -> tuple[Fact, ...]:
    """The Fact that answers comes first."""
    (odds, best), *others = rated
    if remedy := remedy_for(best.fact, article):
        return tuple(remedy)
    answer = with_conditions(inquiry, best.fact)
    answer += [fact for fact in inquiry.facts if fact not in answer and _is_exception(fact, best.fact)][:1]
    if best.signals["task"]:
        answer += steps_after(answer, article)
    for second_odds, second in others:
        if (
            second_odds >= odds - CLOSE_SECOND
            and second.fact not in answer
            and not _parallel(second.fact, best.fact)
        ):
            more = [fact for fact in with_conditions(inquiry, second.fact) if fact not in answer]
            if length([*answer, *more]) <= LONGEST_ANSWER:
                answer += more
            break
    return tuple(dict.fromkeys([best.fact, *answer]))


def with_conditions(inquiry: Inquiry, best: Fact) -> list[Fact]:
    passage = inquiry.passage(best)
    if best.shape == Shape.ROW:
        columns = set(terms(inquiry.question.text)) - set(terms(best.text))
        return [fact for fact in passage if fact == best or columns & set(terms(fact.text))]
    if best.shape != Shape.PROSE:
        return [best]
    if length(passage) <= SHORT_PASSAGE:
        return passage
    place = passage.index(best)
    kept = [best]
    for distance in (1, -1, 2, 3):
        if 0 <= place + distance < len(passage):
            fact = passage[place + distance]
            qualifies = _RESTRICTS.search(fact.text) and (distance == 1 or _shared(fact, best))
            if length([*kept, fact]) <= (LONGEST_ANSWER if qualifies else SHORT_PASSAGE):
                kept.append(fact)
    return sorted(kept, key=passage.index)


def _is_exception(fact: Fact, rule: Fact) -> bool:
    """An exception that a later paragraph of the same section makes."""
    same_section = (fact.source_id, fact.heading) == (rule.source_id, rule.heading)
    return same_section and bool(_EXCEPTS.search(fact.text)) and _shared(fact, rule) >= 3


def _parallel(first: Fact, second: Fact) -> bool:
    """A Fact that says much the same of another product or place would only confuse."""
    fewest = min(len(set(terms(fact.text))) for fact in (first, second))
    return first.shape == second.shape == Shape.ROW or _shared(first, second) >= fewest * 0.6


def _shared(first: Fact, second: Fact) -> int:
    return len(set(terms(first.text)) & set(terms(second.text)))
