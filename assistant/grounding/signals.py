"""The evidence that a Fact answers a question, beyond being about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from assistant.grounding import expectations, rivals
from assistant.grounding.coverage import coverage
from assistant.grounding.inquiries import Inquiry
from assistant.grounding.ranges import within_range
from assistant.grounding.states import other_state
from assistant.triage.reading import Question
from connect_site.ai.encoders import EMBEDDING_MODEL, read_answer
from connect_site.language.terms import content_words, stem
from knowledge.derivation.statement import Shape
from knowledge.models import Fact
from knowledge.search import Hit, ranked

FINALISTS = 4
SHORT_PASSAGE = 420  # Characters. Its author meant a paragraph this short to be read together.
_READABLE = 700  # Characters. The reader's time grows with them.


@dataclass(frozen=True)
class Candidate:
    fact: Fact
    signals: dict[str, float]  # Each of about unit size.


def candidates(inquiry: Inquiry) -> list[Candidate]:
    hits = ranked(inquiry.question.query, inquiry.facts)
    finalists = _finalists(inquiry, hits)
    passages = [_passage_text(inquiry, hit.fact) for hit in finalists]
    margins = _margins(inquiry.question, passages)
    return [
        Candidate(
            hit.fact,
            {
                "reader": _clip(margin, 10),
                "reader_lead": _clip(margin - max(margins[:place] + margins[place + 1 :], default=-5), 10),
                **_standing(inquiry, hit, hits),
                **_wording(inquiry, hit.fact, passage),
                **_form(inquiry, hit.fact),
                **_near_miss(inquiry, hit.fact, passage),
            },
        )
        for place, (hit, passage, margin) in enumerate(zip(finalists, passages, margins, strict=True))
    ]


def _margins(question: Question, passages: Sequence[str]) -> list[float]:
    """Context tells the reader what "it" is, but can also mislead it, so it reads the question both ways."""
    readings = [read_answer(wording, passages) for wording in dict.fromkeys((question.text, question.query))]
    return [fmean(span.margin for span in spans) for spans in zip(*readings, strict=True)]


def _finalists(inquiry: Inquiry, hits: Sequence[Hit]) -> list[Hit]:
    """The reranker sees only the query, so likeness to the whole story also counts."""

    def promise(hit: Hit) -> float:
        likeness = _cosine(hit.fact, inquiry.query_vector) + 2 * _cosine(hit.fact, inquiry.story_vector)
        form = _form(inquiry, hit.fact)
        return (
            hit.score + 10 * likeness + 4 * form["in_range"] - 3 * (form["wrong_kind"] + form["other_column"])
        )

    finalists: dict[object, Hit] = {}
    for hit in sorted(hits, key=promise, reverse=True):
        # Two Facts of one short paragraph would be read, and quoted, as the same answer.
        finalists.setdefault(_passage_text(inquiry, hit.fact), hit)
    return list(finalists.values())[:FINALISTS]


def _standing(inquiry: Inquiry, hit: Hit, hits: Sequence[Hit]) -> dict[str, float]:
    """How well the Fact fits, and how much better than its best rival."""
    passage = inquiry.passage(hit.fact)
    others = [other for other in hits if other.fact not in passage]
    own = [hit] if hit.fact.shape == Shape.ROW else [other for other in hits if other.fact in passage]
    score = max(other.score for other in own)
    story = max(_cosine(other.fact, inquiry.story_vector) for other in own)
    rival_story = max((_cosine(rival.fact, inquiry.story_vector) for rival in others), default=0.3)
    return {
        "rerank": _clip(score, 8),
        "lead": _clip(score - (others[0].score if others else 0), 5),
        "story": _clip(story - 0.45, 0.25),
        "story_lead": _clip(story - rival_story, 0.15),
    }


def _wording(inquiry: Inquiry, fact: Fact, passage: str) -> dict[str, float]:
    """What the question says that the passage does not take up, and the other way round."""
    question = inquiry.question.text
    names = expectations.names(question)
    words = [word for word in expectations.key_words(question) if word not in names]
    weights = [inquiry.rarity.get(stem(word), 0.5) for word in words]
    missed = [(1 - score) * weight for score, weight in zip(coverage(words, passage), weights, strict=True)]
    unnamed = [
        inquiry.rarity.get(stem(name), 1.0)
        for name, score in zip(names, coverage(names, passage), strict=True)
        if score < 1
    ]
    return {
        "missed_share": sum(missed) / sum(weights) if sum(weights) else 0.5,
        "missed_most": max(missed, default=0.5),
        # A heading says what a Fact is about, which is not yet an answer.
        "said": max(coverage(words, fact.text), default=0.5) - 1,
        "missed_focus": 1 - min(coverage(expectations.focus(question), passage), default=1.0),
        "other_name": float(any(rarity < 1 for rarity in unnamed)),
        "unknown_name": float(any(rarity == 1 for rarity in unnamed)),
        "echoed": fmean(coverage(content_words(fact.text)[:40], inquiry.story) or [0.0]),
    }


def _form(inquiry: Inquiry, fact: Fact) -> dict[str, float]:
    question = inquiry.question.text
    kind = expectations.fits_kind(question, fact.text)
    inside = within_range(inquiry.story, fact.text) if fact.shape == Shape.ROW else None
    return {
        "right_kind": float(kind is True),
        "wrong_kind": float(kind is False),
        "yes_or_no": float(expectations.is_yes_or_no(question)),
        "in_range": 0.0 if inside is None else 1.0 if inside else -1.0,
        "other_column": 0.0 if kind or inside else _other_column(inquiry, fact),
    }


def _near_miss(inquiry: Inquiry, fact: Fact, passage: str) -> dict[str, float]:
    question, story = inquiry.question.text, inquiry.story
    return {
        "other_subject": float(rivals.other_subject(question, story, fact.text, passage)),
        "other_word": float(rivals.other_word(question, story, fact.statement, passage)),
        "other_state": float(other_state(story, passage)),
    }


def _other_column(inquiry: Inquiry, fact: Fact) -> float:
    """Every cell of a row names the product, so a cell must earn its place by its other words."""
    row = [set(content_words(cell.text)) for cell in inquiry.passage(fact)]
    if fact.shape != Shape.ROW or len(row) < 2:
        return 0.0
    own = sorted(set(content_words(fact.text)) - set.intersection(*row))
    return 1 - max(coverage(own, inquiry.question.text), default=0.0)


def _passage_text(inquiry: Inquiry, fact: Fact) -> str:
    text = " ".join(other.text for other in inquiry.passage(fact))
    whole = fact.shape != Shape.ROW and len(text) <= SHORT_PASSAGE
    return f"{fact.heading}\n{text if whole else fact.text[:_READABLE]}"


def _cosine(fact: Fact, vector: Sequence[float]) -> float:
    return float(fact.embedding @ vector) if fact.embedding_model == EMBEDDING_MODEL else 0.0


def _clip(value: float, limit: float) -> float:
    return max(-1.0, min(1.0, value / limit))
