"""Makes a question short and able to stand alone, for search."""

import re
from collections.abc import Iterator, Sequence

from assistant.triage.clauses import INDIRECT, without_connectives
from assistant.triage.patterns import any_of
from assistant.triage.words import WORD, is_common, terms

MAX_QUERY_WORDS = 45
MAX_PHRASES = 3
FULL_QUESTION = 5  # Terms. Much context would then draw the search away from what is asked.
MAX_SUBJECT_WORDS = 16

_POINTS_BACK = any_of(
    r"it|its|they|them|their|this|these|those|that|one|ones|he|she|him|her|the same|so|there\W*$"
)
_POLITE_END = re.compile(
    r"[ ,]{1,3}(?:please|pls|thanks|thank you|cheers|by any chance|at all)(?=\W{0,3}$)", re.I
)
_SUBJECT_FILLER = re.compile(
    r"(?i)^(?:\w+ ){0,3}(?:questions?|quer(?:y|ies)|[ei]nquiry)(?: (?:about|on|re|regarding)\b|[:-]|$)"
)
_DETERMINERS = {"a", "an", "the", "my", "our", "your", "some", "two", "his", "her", "this", "these"}


def bare_question(text: str) -> str:
    """The question without the words that only introduce it."""
    text = without_connectives(text)
    if (lead := INDIRECT.match(text)) and terms(text[lead.end() :]):
        text = re.sub(r"(?i)^(?:if|about) ", "", text[lead.end() :].lstrip(" ,:"))
    text = text.removeprefix("whether ")
    return " ".join(_POLITE_END.sub("", text).split()[:MAX_QUERY_WORDS])


def context_for(
    question: str, subject: str, story: Sequence[str], asked_before: Sequence[str]
) -> tuple[str, ...]:
    """The phrases that the question leans on. Both lists of sentences have the nearest first."""
    known = terms(question)
    leans = len(known) < 3 or bool(_POINTS_BACK.search(question))
    subject = _SUBJECT_FILLER.sub("", subject).strip(" ?!.:-")
    candidates = [name for sentence in story[:3] for name in _names(sentence)]
    if leans or not story:
        candidates.insert(0, " ".join(subject.split()[:MAX_SUBJECT_WORDS]))
    if leans:
        candidates += [thing for sentence in story[:2] for thing in _things(sentence)]
        candidates += [name for sentence in asked_before for name in _names(sentence)]
    # Another question's subject would draw its answer again, so it is the last resort.
    if leans and not any(terms(phrase) for phrase in candidates):
        candidates += [thing for sentence in asked_before for thing in _things(sentence)][:1]
    if not known and asked_before:
        candidates.append(
            " ".join(word for word in WORD.findall(asked_before[0])[:20] if not is_common(word))
        )
    phrases = []
    for phrase in candidates:
        if terms(phrase) - known:
            phrases.append(phrase)
            known |= terms(phrase)
    return tuple(phrases[: 1 if len(terms(question)) >= FULL_QUESTION else MAX_PHRASES])


def query_of(question: str, context: Sequence[str]) -> str:
    return f"{', '.join(context)}: {question}" if context else question


def _names(sentence: str) -> Iterator[str]:
    """Runs of capitalised words and codes: products, places, plans, versions."""
    run: list[str] = []
    end = 0
    for found in WORD.finditer(sentence):
        word = found[0]
        named = (word[0].isupper() and found.start() > 0 and not is_common(word)) or (
            any(map(str.isdigit, word)) and (bool(run) or not word[0].isdigit())
        )
        if run and (not named or found.start() > end + 1):
            yield " ".join(run[:5])
            run = []
        if named:
            run.append(word)
        end = found.end()
    if run:
        yield " ".join(run[:5])


def _things(sentence: str) -> Iterator[str]:
    """What follows "a", "the" or "my", which stands in for a parser's noun phrases."""
    for part in re.split(r"[,;:()]", sentence):
        words = WORD.findall(part)
        for place, word in enumerate(words):
            if word.lower() in _DETERMINERS:
                following = words[place + 1 : place + 4]
                length = next((n for n, later in enumerate(following) if is_common(later)), len(following))
                if length:
                    yield " ".join(following[:length])
