"""Whether the evidence supports one claim that is not a quotation of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autonomy.tracing import exactness, meaning, swaps
from autonomy.tracing.additions import Additions, additions
from autonomy.tracing.evidence import Evidence, Statement, premise
from autonomy.tracing.wording import Wording
from connect_site.ai.encoders import Entailment, entail

ENTAILED = 0.8
ENTAILED_IN_THE_SAME_WORDS = 0.6
MOST_NEW_WORDS = 0.4  # As a share of the claim. The model sometimes "entails" what is merely plausible.
CONTRADICTED = 0.5
WORTH_ASKING = 0.1
MOST_STATEMENTS = 3  # The entailment model needs a short premise.
LONGEST_CLAIM = 1000  # Beyond this the model would not read all of it.

NOT_SAID = "Nothing in the evidence says this"


@dataclass(frozen=True)
class Finding:
    claim: str
    evidence: tuple[int, ...] = ()
    objection: str = ""
    unsure: bool = False  # A second opinion, shown `premise`, may set the objection aside.
    premise: str = ""


def find_support(text: str, evidence: Evidence, names: Sequence[str]) -> Finding:
    if len(text) > LONGEST_CLAIM:
        return Finding(text, objection="The sentence is too long to check")
    claim = Wording(text)
    support = evidence.cover(claim, MOST_STATEMENTS)
    if objection := _objection(claim, support, evidence, names):
        return Finding(text, objection=objection)

    readings = []
    for statements in _premises(claim, support, evidence):
        [entailment] = entail([(premise(statements), text)])
        readings.append((entailment, statements))
        if entailment.entails >= ENTAILED:
            break
    entailment, statements = max(readings, key=lambda reading: reading[0].entails)
    added = additions(claim, Wording(premise([*statements, *support, *evidence.beside(support[0])])))
    cited = tuple(dict.fromkeys(statement.passage for statement in statements))
    if _is_entailed(entailment, added):
        return Finding(text, cited)
    if entailment.contradicts >= CONTRADICTED and added.share <= MOST_NEW_WORDS:
        return Finding(text, objection=f"The evidence says otherwise: “{support[0].said.text}”")
    if added.phrase:
        whole = added.share > MOST_NEW_WORDS
        return Finding(text, objection=NOT_SAID if whole else f"“{added.phrase}” is not in the evidence")
    unsure = entailment.contradicts < CONTRADICTED and (entailment.entails >= WORTH_ASKING or not added.words)
    return Finding(text, cited, "The evidence does not clearly say this", unsure, premise(statements))


def _objection(claim: Wording, support: Sequence[Statement], evidence: Evidence, names: Sequence[str]) -> str:
    """What is wrong by the wording alone. No model can waive these."""
    if missing := exactness.missing_figure(claim, evidence.statements):
        return missing
    if not support:
        return NOT_SAID
    return (
        exactness.missing_name(claim, evidence.statements, names)
        or exactness.turned_bound(claim, support)
        or swaps.borrowed_figure(claim, evidence.statements)
        or swaps.borrowed_name(claim, evidence.statements)
        or meaning.flipped_negation(claim, support)
        or meaning.flipped_prefix(claim, support)
        or meaning.dropped_condition(claim, support)
        or meaning.widened(claim, support, evidence.beside(support[0]))
    )


def _premises(claim: Wording, support: Sequence[Statement], evidence: Evidence) -> Iterator[list[Statement]]:
    """Ever wider readings of the evidence, each holding all of the claim's figures."""
    nearest = evidence.nearest(claim)
    seen = set()
    for reading in (support[:1], support, [support[0], *evidence.beside(support[0])], nearest[:4]):
        statements = list(reading)
        for figure in claim.figures:
            if not any(exactness.states(each.in_context, figure) for each in statements):
                holders = (
                    s for s in (*nearest, *evidence.statements) if exactness.states(s.in_context, figure)
                )
                statements.append(next(holders))
        if (text := premise(statements)) not in seen:
            seen.add(text)
            yield statements


def _is_entailed(entailment: Entailment, added: Additions) -> bool:
    if not added.words:
        return entailment.entails >= ENTAILED_IN_THE_SAME_WORDS
    return entailment.entails >= ENTAILED and added.share <= MOST_NEW_WORDS
