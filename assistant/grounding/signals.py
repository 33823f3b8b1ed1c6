"""The evidence that a Fact answers a question, beyond being about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from assistant.grounding import expectations
from assistant.grounding.coverage import coverage
from assistant.grounding.inquiries import Inquiry
from assistant.grounding.ranges import within_range
from connect_site.ai.encoders import EMBEDDING_MODEL, read_answer, rerank
from connect_site.language.terms import content_words, stem
from knowledge.derivation.statement import Shape
from knowledge.models import Fact
from knowledge.search import Hit, ranked

FINALISTS = 4
_READABLE = 700  # Characters. The reader's time grows with them.


@dataclass(frozen=True)
class Candidate:
    fact: Fact
    signals: dict[str, float]


def candidates(inquiry: Inquiry) -> list[Candidate]:
    hits = ranked(inquiry.question.query, inquiry.facts)
    finalists = _finalists(inquiry, hits)
    passages = [_passage_text(inquiry, hit.fact) for hit in finalists]
    spans = read_answer(inquiry.question.query, passages)
    bare = rerank(inquiry.question.text, passages)
    found = []
    for hit, passage, span, fit in zip(finalists, passages, spans, bare, strict=True):
        rivals = [other for other in hits if other.fact not in inquiry.passage(hit.fact)]
        signals = {
            "rerank": hit.score / 5,
            "rerank_passage": fit / 5,
            "lead": _clip(hit.score - rivals[0].score, 5) if rivals else 0.5,
            "reader": _clip(span.margin, 10),
            "similarity": _cosine(hit.fact, inquiry.query_vector),
            "story_similarity": _cosine(hit.fact, inquiry.story_vector),
            "story_lead": _story_lead(inquiry, hit, rivals),
            **_wording(inquiry, hit.fact, passage),
        }
        signals["reader_open"] = 0.0 if signals["yes_or_no"] else signals["reader"]
        found.append(Candidate(hit.fact, signals))
    return found


def _finalists(inquiry: Inquiry, hits: Sequence[Hit]) -> list[Hit]:
    """The reranker sees only the query, so likeness to the whole story also counts."""

    def promise(hit: Hit) -> float:
        likeness = _cosine(hit.fact, inquiry.query_vector) + _cosine(hit.fact, inquiry.story_vector)
        return hit.score + 8 * likeness + 4 * _in_range(inquiry, hit.fact)

    return sorted(hits, key=promise, reverse=True)[:FINALISTS]


def _wording(inquiry: Inquiry, fact: Fact, passage: str) -> dict[str, float]:
    question = inquiry.question.text
    words = list(dict.fromkeys(content_words(question)))
    weights = [inquiry.rarity.get(stem(word), 0.5) for word in words]
    missed = [(1 - score) * weight for score, weight in zip(coverage(words, passage), weights, strict=True)]
    names = expectations.names(question)
    named = dict(zip(names, coverage(names, passage), strict=True))
    unnamed = [inquiry.rarity.get(stem(name), 1.0) for name, score in named.items() if score < 1]
    kind = expectations.fits_kind(question, fact.text)
    return {
        "missed_share": sum(missed) / (sum(weights) or 1),
        "missed_most": max(missed, default=0.0),
        "missed_focus": 1 - min(coverage(expectations.focus(question), passage), default=1.0),
        "other_name": float(any(rarity < 1 for rarity in unnamed)),
        "unknown_name": float(any(rarity == 1 for rarity in unnamed)),
        "echoed": fmean(coverage(content_words(fact.text)[:40], inquiry.story) or [0.0]),
        "right_kind": float(kind is True),
        "wrong_kind": float(kind is False),
        "yes_or_no": float(expectations.is_yes_or_no(question)),
        "in_range": _in_range(inquiry, fact),
    }


def _passage_text(inquiry: Inquiry, fact: Fact) -> str:
    text = " ".join(other.text for other in inquiry.passage(fact))
    whole = fact.shape != Shape.ROW and len(text) <= _READABLE
    return f"{fact.heading}\n{text if whole else fact.text[:_READABLE]}"


def _story_lead(inquiry: Inquiry, hit: Hit, rivals: Sequence[Hit]) -> float:
    best = max((_cosine(rival.fact, inquiry.story_vector) for rival in rivals), default=0.3)
    return _clip(_cosine(hit.fact, inquiry.story_vector) - best, 0.2)


def _in_range(inquiry: Inquiry, fact: Fact) -> float:
    inside = within_range(inquiry.story, fact.text) if fact.shape == Shape.ROW else None
    return 0.0 if inside is None else 1.0 if inside else -1.0


def _cosine(fact: Fact, vector: Sequence[float]) -> float:
    return float(fact.embedding @ vector) if fact.embedding_model == EMBEDDING_MODEL else 0.0


def _clip(value: float, limit: float) -> float:
    return max(-1.0, min(1.0, value / limit))
