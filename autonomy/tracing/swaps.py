"""Objections to a figure or name that is in the evidence, but belongs to something else there."""

import re
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from autonomy.tracing.evidence import Statement
from autonomy.tracing.exactness import rivals, states
from autonomy.tracing.wording import Wording, content
from connect_site.language.terms import stem

_JOINT = re.compile(r"[;,]\s|\s(?:and|but|or|while|whereas)\s")
_STEP_NUMBER = re.compile(r"^\d{1,2} (?=[A-Z][a-z]+ (?:the|an?|and|your|all|it|them) )")
_EXAMPLES = re.compile(r"\b(?:such as|particularly|especially|for example)\b[^,;.]*$")
_EXCEPT = re.compile(r",?\s(?:except|unless|apart from|other than)\s")


class _Part(NamedTuple):
    said: Wording
    about: frozenset[str]


def borrowed_figure(claim: Wording, statements: Sequence[Statement]) -> str:
    known = [part for s in statements for part in _parts(s.said, Wording(f"{s.heading} {s.lead}").terms)]
    pieces = [piece for clause in claim.clauses for piece in clause.split(_EXCEPT)]
    for ours in (part for piece in pieces for part in _parts(piece, frozenset())):
        for figure in ours.said.figures:
            holders = [part for part in known if states(part.said, figure)]
            for rival in known:
                other = next((own for own in rival.said.figures if rivals(figure, own)), None)
                if not other or not holders or rival in holders or states(ours.said, other):
                    continue
                if all(_fits_better(ours, rival, holder) for holder in holders):
                    return f"For this the evidence says {other.text}, not {figure.text}"
    return ""


def borrowed_name(claim: Wording, statements: Sequence[Statement]) -> str:
    named = {stem(name.lower()) for name in claim.names}
    for clause in claim.clauses:
        rest = clause.terms - named
        for name in (name for name in clause.names or claim.names if _may_be_subject(name, claim)):
            holders = [s for s in statements if stem(name.lower()) in s.in_context.every_stem]
            said_of_it = rest & frozenset().union(*(holder.in_context.terms for holder in holders))
            for rival in statements if holders else ():
                others = [
                    other
                    for other in _names(rival.said)
                    if stem(other.lower()) not in claim.every_stem and not _one_name(name, other, holders)
                ]
                shared = len(rest & rival.said.terms)
                if others and rival not in holders and shared > len(said_of_it) and 2 * shared > len(rest):
                    return f"The evidence says this of {others[0]}, not of {name}"
    return ""


def _may_be_subject(name: str, claim: Wording) -> bool:
    """A name given as an example is not what the rest of the sentence is said of."""
    return len(name) > 1 and not _EXAMPLES.search(claim.text.partition(name)[0])


def _names(said: Wording) -> list[str]:
    """With the first word, where it begins a longer name."""
    said = Wording(_STEP_NUMBER.sub("", said.text))
    first = re.match(r"([A-Z][a-z]+),? [A-Z]", said.text)
    return [first[1], *said.names] if first and content(first[1]) else said.names


def _one_name(name: str, other: str, holders: Sequence[Statement]) -> bool:
    """The evidence writes them side by side, as in "Leeds Yorkshire" or "Kendal (Cumbria)"."""
    return any(f"{other} {name}" in holder.in_context.text.replace("(", "") for holder in holders)


def _fits_better(claim: _Part, rival: _Part, holder: _Part) -> bool:
    shared = len(claim.about & rival.about)
    if 2 * shared < len(claim.about):
        return False
    if shared > len(claim.about & holder.about):
        return True
    # Between two statements of one pattern, the claim's subject decides.
    subject = {stem(word) for word in claim.said.words[:1]}
    return len(rival.about & holder.about) > 1 and bool(subject & (rival.about - holder.about))


def _parts(said: Wording, context: frozenset[str]) -> list[_Part]:
    """A sentence that gives two things their own figures is two parts; any other is one."""
    pieces = said.split(_JOINT)
    counted = [piece for piece in pieces if piece.figures]
    contrasts = any(
        first.terms and second.terms and rivals(one, other, loosely=True)
        for first, second in pairwise(counted)
        for one, other in product(first.figures, second.figures)
    )
    if not contrasts:
        return [_Part(said, said.terms | context)]
    shared = context.union(*(piece.terms for piece in pieces if not piece.figures))
    return [_Part(piece, piece.terms | shared) for piece in counted]
