"""The evidence that a Fact answers a question, beyond being about it."""

from collections.abc import Sequence
from statistics import fmean

from assistant.grounding import expectations, judging, rivals
from assistant.grounding.coverage import coverage, likeness, terms_of
from assistant.grounding.inquiries import Inquiry
from assistant.grounding.shortlist import Candidate, share
from assistant.grounding.states import other_state
from assistant.grounding.weights import Signals
from connect_site.ai.encoders import rerank
from connect_site.language.terms import content_words, stem
from knowledge.derivation import HEADING_SEPARATOR
from knowledge.models import Fact

Rated = tuple[float, Candidate]  # In log odds.

UNRIVALLED = -6.0  # What a Fact that was judged alone is taken to lead.
# A procedure is known by its article, and a single fact by its words.
_OTHERWISE_FOR_TASKS = (
    *("choice", "answerable", "like_story", "story_words", "source_lead"),
    *("like_title", "title_words", "missed_share", "same_source"),
)


def judged(inquiry: Inquiry, finalists: Sequence[Candidate]) -> list[Candidate]:
    """The finalists, with what choosing among them needs."""
    excerpts = [inquiry.excerpt(one.fact) for one in finalists]
    judgements = judging.answers_it(inquiry.question, excerpts)
    fits = rerank(inquiry.question.query, excerpts)
    return [
        Candidate(
            one.fact,
            {
                **one.signals,
                "judge": judgement.yes,
                "rerank": fit,
                **_wording(inquiry, one.fact),
                **_title(inquiry, one.fact),
                "yes_or_no": float(expectations.is_yes_or_no(inquiry.question.text)),
                "task": float(expectations.is_task(inquiry.question.text)),
            },
            judgement.state,
        )
        for one, judgement, fit in zip(finalists, judgements, fits, strict=True)
    ]


def second_look(inquiry: Inquiry, rated: Sequence[Rated]) -> Signals:
    """All that the match of the best one rests on. These cost too much to ask of every finalist."""
    (odds, best), *others = rated
    fact, question, story = best.fact, inquiry.question, inquiry.story
    excerpt = inquiry.excerpt(fact)
    elsewhere = [rival for rival, other in others if other.fact.source_id != fact.source_id]
    signals = {
        **best.signals,
        "choice": odds,
        "choice_lead": min(odds - max([UNRIVALLED, *(rival for rival, _ in others)]), 4),
        "choice_source_lead": min(odds - max([UNRIVALLED, *elsewhere]), 6),
        "same_source": fmean(other.source_id == fact.source_id for other in inquiry.facts[:8]),
        "answerable": judging.answerable(question, excerpt),
        "other_subject": float(rivals.other_subject(question.text, story, fact.text, excerpt)),
        "other_word": float(rivals.other_word(question.text, story, fact.statement, excerpt)),
        "other_state": float(other_state(story, excerpt)),
    }
    return signals | {f"task_{name}": signals["task"] * signals[name] for name in _OTHERWISE_FOR_TASKS}


def title_of(fact: Fact) -> str:
    return fact.heading.partition(HEADING_SEPARATOR)[0][:200] or fact.source.title


def _wording(inquiry: Inquiry, fact: Fact) -> Signals:
    """What the question says that the passage does not take up, and the other way round."""
    question, passage = inquiry.question.text, inquiry.excerpt(fact)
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


def _title(inquiry: Inquiry, fact: Fact) -> Signals:
    title = title_of(fact)
    return {
        "like_title": likeness(title, inquiry.question.query),
        "title_words": share(terms_of(title), terms_of(inquiry.story), inquiry.rarity),
    }
