"""Whether the evidence supports one claim that is not a quotation of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from autonomy.tracing import conditions, exactness, framing, opposites, subjects, swaps
from autonomy.tracing.additions import Additions, additions
from autonomy.tracing.evidence import Evidence, Statement, premise
from autonomy.tracing.wording import Wording
from connect_site.ai.encoders import Entailment, entail
from connect_site.language.terms import STOP_WORDS, words

ENTAILED = 0.5
CERTAIN = 0.97
# As shares of the claim.
FEW_NEW_WORDS = 0.2
MANY_NEW_WORDS = 0.35
MOST_NEW_WORDS = 0.5
CONTRADICTED = 0.5
WORTH_ASKING = 0.1
MOST_STATEMENTS = 3  # The entailment model needs a short premise.
WIDEST = 5  # Statements in the last premise tried.
LONGEST_CLAIM = 1000  # Beyond this the model would not read all of it.

NOT_SAID = "Nothing in the evidence says this"

_INDEPENDENT = re.compile(r";\s|,\s(?:and|but|while)\s|,?\swhereas\s")
# Two orders in one sentence, each a verb and its object: "Close the zip and start the wash".
_ORDER = r"[A-Za-z]+ (?:the|an?|your) "
_NEXT_ORDER = re.compile(rf",? and (?!then )(?={_ORDER})")
_LEANS = re.compile(r"\b(?:it|its|they|them|their|this|that|these|those|if|unless|when)\b", re.I)


@dataclass(frozen=True)
class Finding:
    claim: str
    evidence: tuple[int, ...] = ()
    objection: str = ""
    unsure: bool = False  # A second opinion, shown `premise`, may set the objection aside.
    premise: str = ""
    unnamed: str = ""  # What the evidence says this of, when the claim does not.


class _Reading(NamedTuple):
    statements: list[Statement]
    entailment: Entailment
    added: Additions

    @property
    def supports(self) -> bool:
        """The model "entails" what is merely plausible, so the more words are new, the surer it must be."""
        bar = ENTAILED + (CERTAIN - ENTAILED) * min(1, self.added.share / MANY_NEW_WORDS)
        return self.entailment.entails >= bar and self.added.share <= MOST_NEW_WORDS


def find_support(text: str, evidence: Evidence, names: Sequence[str]) -> Finding:
    if len(text) > LONGEST_CLAIM:
        return Finding(text, objection="The sentence is too long to check")
    claim = Wording(framing.unframed(text, premise(evidence.statements)))
    support = evidence.cover(claim, MOST_STATEMENTS)
    if objection := _objection(claim, support, evidence, names):
        return Finding(text, objection=objection)
    if subjects.is_label(claim) or evidence.has_trail(text):
        return Finding(text, objection="This is a label, not a statement")
    unnamed = subjects.dropped_subject(claim, support[0].said, " ".join(names))
    return replace(_entailed(claim, evidence), unnamed=unnamed)


def _entailed(claim: Wording, evidence: Evidence) -> Finding:
    text, reading = claim.text, _read(claim, evidence)
    if reading.supports:
        return Finding(text, _passages(reading.statements))
    # The model loses track of two statements in one sentence, so each may be shown to hold alone.
    clauses = claim.split(_NEXT_ORDER if _is_order(claim) else _INDEPENDENT)
    if len(clauses) > 1 and all(_stands_alone(clause, evidence) for clause in clauses):
        readings = [_read(clause, evidence) for clause in clauses]
        if all(each.supports for each in readings):
            return Finding(text, _passages([s for each in readings for s in each.statements]))
    return _doubt(text, reading)


def _read(claim: Wording, evidence: Evidence) -> _Reading:
    support = evidence.cover(claim, MOST_STATEMENTS)
    around = [*evidence.beside(support[0]), *evidence.relevant(claim)[:WIDEST]]
    tried = []
    for statements in _premises(claim, support, evidence):
        source = Wording(premise(statements))
        said = framing.unlabelled(claim, source)
        [entailment] = entail([(source.text, exactness.respelt(said, source))])
        reading = _Reading(statements, entailment, additions(said, Wording(premise([*statements, *around]))))
        if reading.supports:
            return reading
        tried.append(reading)
    return max(tried, key=lambda reading: reading.entailment.entails)


def _doubt(text: str, reading: _Reading) -> Finding:
    statements, entailment, added = reading
    if added.share > MANY_NEW_WORDS:
        return Finding(text, objection=NOT_SAID)
    if entailment.contradicts >= CONTRADICTED:
        return Finding(text, objection=f"The evidence says otherwise: “{statements[0].said.text}”")
    if added.phrase:
        return Finding(text, objection=f"“{added.phrase.rstrip('.')}” is not in the evidence")
    # Narrow, because the second opinion may come from a model that agrees with anything.
    rearranged = len(statements) == 1 and not added.words
    unsure = rearranged or (entailment.entails >= WORTH_ASKING and added.share <= FEW_NEW_WORDS)
    objection = "The evidence does not clearly say this"
    return Finding(text, _passages(statements), objection, unsure, premise(statements))


def _objection(claim: Wording, support: Sequence[Statement], evidence: Evidence, names: Sequence[str]) -> str:
    """What is wrong by the wording alone. No model can waive these."""
    if missing := exactness.missing_figure(claim, evidence.statements):
        return missing
    if not support:
        return NOT_SAID
    return (
        exactness.missing_name(claim, evidence.statements, names)
        or exactness.stray_figure(claim, evidence.relevant(claim))
        or exactness.turned_bound(claim, support)
        or swaps.borrowed_figure(claim, evidence.statements)
        or swaps.borrowed_name(claim, evidence.statements)
        or subjects.subject_from_heading(claim, support)
        or opposites.flipped_negation(claim, support)
        or opposites.flipped_word(claim, support)
        or conditions.dropped_condition(claim, support)
        or conditions.widened(claim, support, evidence.beside(support[0]))
    )


def _premises(claim: Wording, support: Sequence[Statement], evidence: Evidence) -> Iterator[list[Statement]]:
    """Ever wider readings of the evidence, each holding all of the claim's figures."""
    relevant = evidence.relevant(claim)
    seen = set()
    beside = list(dict.fromkeys([support[0], *evidence.beside(support[0])]))
    for reading in (support[:1], support, beside, relevant[:WIDEST]):
        statements = list(reading)
        for figure in claim.figures:
            if not any(exactness.states(each.in_context, figure) for each in statements):
                statements += islice((s for s in relevant if exactness.states(s.in_context, figure)), 1)
        if (text := premise(statements)) not in seen:
            seen.add(text)
            yield statements


def _is_order(claim: Wording) -> bool:
    plain_verb = re.match(_ORDER, claim.text) and words(claim.text)[0] not in STOP_WORDS
    return bool(plain_verb and _NEXT_ORDER.search(claim.prose) and not opposites.NOT.search(claim.prose))


def _stands_alone(clause: Wording, evidence: Evidence) -> bool:
    return len(clause.terms) > 1 and not _LEANS.search(clause.text) and bool(evidence.nearest(clause))


def _passages(statements: Sequence[Statement]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(statement.passage for statement in statements))
