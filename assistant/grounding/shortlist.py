"""The few Facts that are worth a judge's time, by measures that cost next to nothing."""

import math
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from assistant.grounding import expectations
from assistant.grounding.coverage import coverage, terms_of
from assistant.grounding.inquiries import Inquiry
from assistant.grounding.ranges import within_range
from assistant.grounding.weights import Signals, Weights, weighed
from connect_site.ai.encoders import EMBEDDING_MODEL, embed
from connect_site.language.terms import content_words, stem
from knowledge.derivation.statement import Shape
from knowledge.models import Fact

FINALISTS = 4
FURTHEST_BEHIND = 3.0  # In log odds. A clear leader is judged alone.
_USUAL_RARITY = 0.6


@dataclass(frozen=True)
class Candidate:
    fact: Fact
    signals: Signals
    state: Any = None  # The judge's, once it has read the Fact.


def candidates(inquiry: Inquiry) -> list[Candidate]:
    facts = inquiry.facts
    query = {fact: _cosine(fact, inquiry.query_vector) for fact in facts}
    story = {fact: _cosine(fact, inquiry.story_vector) for fact in facts}
    asked = {stem(word) for word in expectations.key_words(inquiry.question.text)}
    told = terms_of(inquiry.story)
    found = []
    for fact in facts:
        section = [one for one in facts if (one.source_id, one.heading) == (fact.source_id, fact.heading)]
        paragraph = [one for one in section if one.passage == fact.passage and one.shape != Shape.ROW]
        said = terms_of(inquiry.excerpt(fact))
        signals = {
            "like_query": query[fact],
            "like_story": story[fact],
            "like_paragraph": max(query[one] + story[one] for one in [fact, *paragraph]),
            "like_section": max(story[one] for one in section),
            "asked_words": share(asked, terms_of(fact.text), inquiry.rarity),
            "story_words": share(told, said, inquiry.rarity),
            "shared_words": math.sqrt(sum(inquiry.rarity.get(term, _USUAL_RARITY) for term in told & said)),
            **_form(inquiry, fact),
        }
        found.append(Candidate(fact, signals))
    return found


def finalists(inquiry: Inquiry, found: list[Candidate], weights: Weights) -> list[Candidate]:
    """The best first, each with its lead over the best other passage and the best other Source."""
    rated: dict[str, tuple[float, Candidate]] = {}
    for score, one in sorted(((weighed(c.signals, weights), c) for c in found), key=lambda pair: -pair[0]):
        # Two Facts of one short paragraph would be judged, and quoted, as the same answer.
        rated.setdefault(inquiry.excerpt(one.fact), (score, one))
    ranking = list(rated.values())
    chosen = []
    for score, one in ranking[:FINALISTS]:
        if score > ranking[0][0] - FURTHEST_BEHIND:
            others = [(score - rival, other.fact) for rival, other in ranking if other is not one]
            elsewhere = [lead for lead, fact in others if fact.source_id != one.fact.source_id]
            leads = {
                "lead": min([lead for lead, _ in others] + [FURTHEST_BEHIND]),
                "source_lead": min([*elsewhere, 2 * FURTHEST_BEHIND]),
            }
            chosen.append(Candidate(one.fact, one.signals | leads))
    return chosen


def share(wanted: Set[str], present: Set[str], rarity: dict[str, float]) -> float:
    """How much of what is wanted is present. Rare terms count for more, and a lone term for little."""
    weights = {term: rarity.get(term, _USUAL_RARITY) for term in wanted}
    return sum(weights[term] for term in wanted & present) / (sum(weights.values()) + 0.5)


def _form(inquiry: Inquiry, fact: Fact) -> Signals:
    kind = expectations.fits_kind(inquiry.question.text, fact.text)
    inside = within_range(_measures(inquiry, fact), fact.text) if fact.shape == Shape.ROW else None
    return {
        "row": float(fact.shape == Shape.ROW),
        "right_kind": float(kind is True),
        "wrong_kind": float(kind is False),
        "in_range": 0.0 if inside is None else 1.0 if inside else -1.0,
        "other_column": 0.0 if kind or inside else _other_column(inquiry, fact),
    }


def _measures(inquiry: Inquiry, fact: Fact) -> str:
    """A height told in passing settles which size, but not whether a basket fits."""
    question = inquiry.question.text
    concerns_it = not expectations.is_yes_or_no(question) or terms_of(question) & terms_of(fact.text)
    return inquiry.story if concerns_it else question


def _other_column(inquiry: Inquiry, fact: Fact) -> float:
    """Every cell of a row names the product, so a cell must earn its place by its other words."""
    if fact.shape != Shape.ROW or len(cells := inquiry.passage(fact)) < 2:
        return 0.0
    row = [set(content_words(cell.text)) for cell in cells]
    own = sorted(set(content_words(fact.text)) - set.intersection(*row))
    return 1 - max(coverage(own, inquiry.question.text), default=0.0)


def _cosine(fact: Fact, vector: Any) -> float:
    """Always by the built-in model, since the weights were fitted on its cosines."""
    built_in = fact.embedding if fact.embedding_model == EMBEDDING_MODEL else _vector(fact.statement)
    return float(built_in @ vector)


@lru_cache(maxsize=5000)
def _vector(statement: str) -> Any:
    return embed([statement])[0]
