"""Objections about figures and names. Each rule gives its reason, or "" when it has none."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from autonomy.tracing.evidence import Statement
from autonomy.tracing.initials import abbreviated
from autonomy.tracing.wording import Wording
from connect_site.language.figures import Figure, Kind
from connect_site.language.terms import stem, words

_BEFORE = {
    "most": "up to|at most|(?:no|not) (?:more|later|longer) than|(?:less|fewer|earlier|younger) than|under"
    "|below|within|before|by|until|max(?:imum)?(?: of| [a-z ]{0,40}is)?",
    "least": "at least|(?:no|not) (?:less|fewer|earlier) than|(?:more|later|longer|older) than|over|above"
    "|after|beyond|min(?:imum)?(?: of| [a-z ]{0,40}is)?",
}
_AFTER = {"most": "less|fewer|under|below|younger|earlier", "least": "more|over|above|older|longer|later|up"}
_BOUND_BEFORE = re.compile(
    rf"\b(?:(?P<most>{_BEFORE['most']})|(?P<least>{_BEFORE['least']})) (?:the |about |age |of )*$", re.I
)
_BOUND_AFTER = re.compile(
    rf"(?: \w+){{0,2}} (?:or|and) (?:(?P<most>{_AFTER['most']})|(?P<least>{_AFTER['least']}))\b", re.I
)


class Bound(NamedTuple):
    upper: bool
    text: str


def missing_figure(claim: Wording, statements: Sequence[Statement]) -> str:
    figure = _unstated(claim, statements)
    return f"{figure.text} is not in the evidence" if figure else ""


def stray_figure(claim: Wording, relevant: Sequence[Statement]) -> str:
    figure = _unstated(claim, [s for s in relevant if s.in_context.terms & claim.terms] or relevant)
    return f"The evidence says {figure.text} of something else" if figure else ""


def missing_name(claim: Wording, statements: Sequence[Statement], names: Sequence[str]) -> str:
    known = {stem(word) for name in names for word in words(name)}
    known.update(*(statement.in_context.every_stem for statement in statements))
    known.update(abbreviated(claim.text, " ; ".join(statement.in_context.text for statement in statements)))
    return next((f"{n} is not in the evidence" for n in claim.names if stem(n.lower()) not in known), "")


def turned_bound(claim: Wording, support: Sequence[Statement]) -> str:
    """Such as "after 10am" for "before 10am"."""
    for figure in claim.figures:
        ours = bound(claim, figure)
        theirs = [bound(s.said, own) for s in support for own in s.said.figures if same(figure, own)]
        opposed = [limit.text for limit in theirs if ours and limit and limit.upper != ours.upper]
        if opposed and len(opposed) == len(theirs):
            return f"The evidence says “{opposed[0]}”"
    return ""


def respelt(claim: Wording, source: Wording) -> str:
    """The claim with its figures as the source spells them, since the model cannot tell 0.4 kg is 400 g."""
    text, known = claim.text, _by_place(source)
    for ours in reversed(_by_place(claim)):
        for theirs in known:
            fits = len(ours) == len(theirs) or ours[0].kind is Kind.WEEKDAY
            if fits and all(any(same(a, b) and (a.unit or not b.unit) for b in theirs) for a in ours):
                text = text[: ours[0].start] + theirs[0].text + text[ours[0].end :]
                break
    return text


def states(wording: Wording, figure: Figure) -> bool:
    for own in wording.implied_figures:
        if same(figure, own):
            return True
        # "Aged 21" gives "21 years", and a column named "Weight (kg)" gives its cells their unit.
        if own.kind is figure.kind is Kind.NUMBER and own.value == figure.value and not own.unit:
            unit = r"\bage|\bold" if figure.unit == "year" else r"(?!)"
            if re.search(rf"{unit}|(?<![^\W\d]){re.escape(figure.unit)}s?\b", wording.prose, re.I):
                return True
    return False


def same(claimed: Figure, known: Figure) -> bool:
    """A claim may say less than the evidence (a date without its year), but never more."""
    if claimed.kind is not known.kind:
        return claimed.kind is Kind.NUMBER and not claimed.unit and str(claimed.value) in _numbers_of(known)
    if claimed.kind is Kind.TIME:
        return claimed.value == known.value and (
            claimed.unit == known.unit or "" in (claimed.unit, known.unit)
        )
    if claimed.kind is Kind.DATE:
        whole_month = str(claimed.value).endswith("-") and str(known.value).startswith(str(claimed.value))
        return (whole_month or claimed.value == known.value) and claimed.unit in ("", known.unit)
    return claimed.measure == known.measure or (claimed.value == known.value and not claimed.unit)


def rivals(one: Figure, other: Figure, *, loosely: bool = False) -> bool:
    """Two different values of the same sort. Loosely, "six" is of the same sort as "two years"."""
    if one.kind is not other.kind or one.measure == other.measure:
        return False
    return one.kind is not Kind.NUMBER or one.measure[1] == other.measure[1] or (loosely and not other.unit)


def bound(wording: Wording, figure: Figure) -> Bound | None:
    """The limit that a figure sets, as in "up to 5 kg" or "18 or over"."""
    if match := _BOUND_BEFORE.search(wording.text, max(0, figure.start - 60), figure.start):
        return Bound(match.lastgroup == "most", wording.text[match.start() : figure.end])
    if match := _BOUND_AFTER.match(wording.text, figure.end):
        return Bound(match.lastgroup == "most", wording.text[figure.start : match.end()])
    return None


def _unstated(claim: Wording, statements: Sequence[Statement]) -> Figure | None:
    return next((f for f in claim.figures if not any(states(s.in_context, f) for s in statements)), None)


def _by_place(wording: Wording) -> list[list[Figure]]:
    """Figures grouped by the words that give them: a range is one group."""
    return [list(group) for _, group in groupby(wording.figures, lambda figure: figure.start)]


def _numbers_of(figure: Figure) -> list[str]:
    """The numbers by which a date or time may be named alone: "in 2027", "the 25th", "at nine"."""
    if figure.kind is Kind.DATE:
        return [figure.unit, str(figure.value).partition("-")[2]]
    return [str(figure.value).removesuffix(":00")] if figure.kind is Kind.TIME else []
