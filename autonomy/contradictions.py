"""Finds where a draft disagrees with what staff noted from a call."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise, product

from autonomy.tracing.courtesy import claim_in
from autonomy.tracing.exactness import rivals, states
from autonomy.tracing.opposites import is_negative
from autonomy.tracing.wording import Wording, plain
from connect_site.ai.encoders import embed, entail
from connect_site.language.figures import Figure, Kind
from connect_site.language.sentences import split_sentences

# The entailment model calls unrelated sentences contradictions, so it only sees those on one subject.
SAME_SUBJECT = 0.35
SAME_STATEMENT = 0.7
CONTRADICTS = 0.8

# Notes are loose: "a month" is 30 days, and "5 days" may be working days.
_DAYS = {"day": 1, "working day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 360}
_REPORTING = re.compile(
    r"^(?:(?:i|we) )?(?:(?:told|assured|promised|advised|informed) (?:the )?\w+"
    r"|said|explained|confirmed|agreed)(?: that)? (?!to\b)",
    re.I,
)
_ONLY_ASKED = re.compile(
    r"\b(?:ask(?:ed|ing|s)|wondered|wants? to know) (?:about|if|whether|how|what|when)\b", re.I
)
_ANSWERED = re.compile(r"\b(?:told|said|promised|advised|confirmed|agreed|explained)\b", re.I)
_TO_THE_CUSTOMER = {"s?he has": "you have", "s?he is": "you are", "s?he|him": "you", "her|his": "your"}


def contradiction(sentences: Sequence[str], notes: Sequence[str]) -> tuple[str, str] | None:
    """The first sentence of the draft, and the sentence of the notes, that cannot both be true."""
    claims = {sentence: Wording(claim_in(sentence, names=(), customer_text="")) for sentence in sentences}
    noted = {
        sentence: _as_told(sentence)
        for note in notes
        for sentence in split_sentences(note)
        if _ANSWERED.search(sentence) or not _ONLY_ASKED.search(sentence)
    }
    draft = Wording(" ".join(sentences))
    for (sentence, claim), (line, note) in product(claims.items(), noted.items()):
        if claim.terms & note.terms and _disagree(claim, note, draft):
            return sentence, line
    return None


def _disagree(claim: Wording, note: Wording, draft: Wording) -> bool:
    ours, theirs = embed([claim.text, note.text])
    likeness = float(ours @ theirs)
    if likeness < SAME_SUBJECT:
        return False
    pairs = [(said, told) for said, told in product(claim.figures, note.figures) if _differ(said, told)]
    if pairs:
        return any(not _allows(draft, told) and not _allows(note, said) for said, told in pairs)
    if is_negative(claim) == is_negative(note) and likeness < SAME_STATEMENT:
        return False
    readings = entail([(note.text, claim.text), (claim.text, note.text)])
    return max(reading.contradicts for reading in readings) >= CONTRADICTS


def _differ(said: Figure, told: Figure) -> bool:
    if said.unit in _DAYS and told.unit in _DAYS:
        return _size(said) != _size(told)
    # A time in the morning and one in the afternoon may be the opening and the closing.
    return rivals(said, told) and (said.kind is not Kind.TIME or said.unit == told.unit)


def _allows(wording: Wording, figure: Figure) -> bool:
    """It states the figure, or a range that holds it."""
    return states(wording, figure) or any(
        low.start == high.start and low.unit == figure.unit and _size(low) <= _size(figure) <= _size(high)
        for low, high in pairwise(wording.figures)
        if low.kind is figure.kind and isinstance(figure.value, Decimal)
    )


def _size(figure: Figure) -> Decimal:
    return Decimal(figure.value) * _DAYS.get(figure.unit, 1)


def _as_told(note: str) -> Wording:
    """The note as it was said on the call: "Told her she has a week" becomes "you have a week"."""
    text = _REPORTING.sub("", plain(note))
    for third_person, second_person in _TO_THE_CUSTOMER.items():
        text = re.sub(rf"\b(?:{third_person})\b", second_person, text, flags=re.I)
    return Wording(text)
