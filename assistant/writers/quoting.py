"""Which of a Fact's own words go into a reply. Words are only ever left out, never added or changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from assistant.grounding.expectations import is_task
from connect_site.language.figures import amounts
from connect_site.language.sentences import sentence_spans, split_sentences
from connect_site.language.terms import terms
from knowledge.derivation.cues import LEANS_ON_QUESTION
from knowledge.derivation.statement import Shape
from knowledge.models import Fact

_BARE_REPLY = re.compile(
    r"(?:yes|no|sure|of course|absolutely|certainly)(?:,? (?:we|you|it) \w+)?[.!]\s+", re.I
)
_PRICE = r"(?:\w+ )?costs? (?:from |only )?[A-Z]{0,2}[£$€] ?\d[\d,]*+(?:\.\d+)?"
_PRICE_CLAUSE = re.compile(
    rf",? and {_PRICE}(?: (?:to \w+|each|extra|(?:a|per|for the) \w+(?: \w+)?))?(?=\.?$)"
    rf"|(?<= )(?=costs?){_PRICE} and "
)
_LIMITS = re.compile(r"\b(?:only|unless|except\w*|exclu\w+|must|provided|minimum|at least)\b", re.I)
_LOST_PICTURE = re.compile(r"^(?:\[/[^\]\s]+\] ?)+$\n?", re.M)  # A path that only its own site could open.
_SHORTEST_ALONE = 4  # Words.


@dataclass(frozen=True)
class Quote:
    fact: Fact
    text: str


def quotes(facts: Sequence[Fact], question: str = "", *, wants_amount: bool) -> list[Quote]:
    """The first of `facts` is the answer itself, and the rest qualify it."""
    found: list[Quote] = []
    for fact in _answer_first(facts, question):
        text = _answer_alone(fact.text) if fact.shape == Shape.PAIR else fact.text
        text = _LOST_PICTURE.sub("", text).strip()
        if not wants_amount:
            text = _without_amounts(text, needed=fact == facts[0], droppable=fact.shape != Shape.LIST)
        if text and text not in (quote.text for quote in found):
            found.append(Quote(fact, text))
    return found


def paragraphs(quoted: Sequence[Quote]) -> Iterator[str]:
    for _, passage in groupby(quoted, lambda quote: _place(quote.fact)):
        text = ""
        for quote in passage:
            runs_on = text.endswith((".", "!")) and "\n" not in quote.text and quote.text[0].isupper()
            text += (" " if runs_on else "\n") + quote.text
        yield text.strip()


def _answer_first(facts: Sequence[Fact], question: str) -> list[Fact]:
    """In reading order, but a paragraph starts at the answer if what comes before says less to the point."""
    places = list(dict.fromkeys(map(_place, facts)))
    ordered = sorted(facts, key=lambda fact: (places.index(_place(fact)), fact.start))
    if not facts or facts[0].shape != Shape.PROSE or is_task(question):
        return ordered
    paragraph = [fact for fact in ordered if _place(fact) == places[0]]
    start, asked = paragraph.index(facts[0]), set(terms(question))
    *before, own = (len(asked & set(terms(fact.text))) for fact in paragraph[: start + 1])
    if own <= max(before, default=0) or not all(fact.text.endswith(".") for fact in paragraph):
        return ordered
    return [*paragraph[start:], *paragraph[:start], *ordered[len(paragraph) :]]


def _place(fact: Fact) -> object:
    return fact.source_id, fact.passage


def _answer_alone(pair: str) -> str:
    """The customer may have put the question the other way round, so a "Yes" goes or keeps its question."""
    answer = pair.partition("\n")[2] or pair
    if bare := _BARE_REPLY.match(answer):
        answer = answer[bare.end() :]
    leans = LEANS_ON_QUESTION.match(answer) or len(split_sentences(answer)[0].split()) < _SHORTEST_ALONE
    return pair if leans else answer


def _without_amounts(text: str, *, needed: bool, droppable: bool) -> str:
    """An amount stays where the answer or one of its limits would go with it. The draft is then held."""
    text = "\n".join(_without_price_clauses(line) for line in text.split("\n"))
    for start, end in sentence_spans(text):
        if amounts(text[start:end]):
            before, rest = text[:start].rstrip(), text[start:]
            is_the_answer = needed and (not before or before.endswith(("?", ":")))
            return text if is_the_answer or _LIMITS.search(rest) or not droppable else before.rstrip()
    return text


def _without_price_clauses(line: str) -> str:
    return " ".join(_PRICE_CLAUSE.sub("", sentence) for sentence in split_sentences(line))
