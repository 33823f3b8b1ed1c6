"""Objections to a claim that holds more widely than its evidence: a lost condition, a gained "all"."""

import re
from collections.abc import Iterator, Sequence

from autonomy.tracing.evidence import Statement
from autonomy.tracing.exactness import bound, rivals, states
from autonomy.tracing.opposites import NOT
from autonomy.tracing.wording import Wording

_IF = re.compile(
    r"\b(?:if(?! (?:you (?:like|wish|prefer|want)|needed|necessary|desired|possible))|unless|provided(?! by)"
    r"|(?:as|so) long as|on condition|subject to|except|excluding|apart from|^where|^when"
    r"|(?:before|until) (?=you|we|it|the)|only (?:when|for|with|on|to|after))\b",
    re.I,
)
_CONDITION_END = re.compile(r"[,;)]|\.?$")
_HEDGED = re.compile(
    rf"{_IF.pattern}|\b(?:when|whenever|once|should|where|in case|depend\w+|other than|otherwise|who)\b", re.I
)
_ALL = re.compile(
    r"\b(?:(?<!at )all|any(?! (?:other|further|more))|every\w*|any(?:thing|one|where|time)|always|whatever"
    r"|regardless|unlimited|no matter|guaranteed|worldwide)\b",
    re.I,
)
_ALL_IN_OTHER_WORDS = re.compile(r"\b(?:each|both|whole|entire|daily|weekly|monthly|annual\w*|per)\b", re.I)
_EXCEPTION = re.compile(
    r"\b(?:except\w*|exclu\w+|apart from|other than|unless|only|(?:limited|restricted) to|reserved for"
    r"|(?:it|they) must|not (?:cover|appl|includ|eligible|available)\w*)\b",
    re.I,
)
_ALSO = re.compile(r"\sand\s(?=(?:can|has|have|will)\s)")
_RELATIVE = re.compile(r"\b(?:that|which)\b")
_COORDINATE = re.compile(r";\s|,\s(?:and|but|so|then)\s")


def dropped_condition(claim: Wording, support: Sequence[Statement]) -> str:
    for position, statement in enumerate(support):
        elsewhere = frozenset().union(*(other.said.terms for other in support[:position]))
        clauses = [part for each in statement.said.split(_COORDINATE) for part in _predicates(each)]
        for clause in clauses:
            others = elsewhere.union(*(other.terms for other in clauses if other is not clause))
            for condition in _conditions(clause):
                outcome = clause.terms - condition.terms - others
                relied_on = len(outcome & claim.terms) >= max(2 if position else 1, min(3, len(outcome) / 2))
                if relied_on and not _keeps(claim, condition, clause):
                    return f"It leaves out “{condition.text}”"
    return ""


def widened(claim: Wording, support: Sequence[Statement], nearby: Sequence[Statement]) -> str:
    """Says "all" or "always" where the evidence does not, or where it goes on to make an exception."""
    if not (word := _ALL.search(claim.prose)) or NOT.search(claim.prose[: word.start()]):
        return ""
    for statement in nearby:
        exception = statement.said.terms - support[0].said.terms or statement.said.terms
        related = statement.in_context.terms & claim.terms
        kept = _EXCEPTION.search(claim.prose) or 2 * len(exception & claim.terms) >= len(exception)
        if _EXCEPTION.search(statement.said.prose) and related and not kept:
            return f"It says “{word[0]}”, but the evidence says “{statement.said.text}”"
    said = " ".join(statement.in_context.text for statement in support)
    # "Report any damage" widens nothing, so "any" is left to the entailment model.
    if word[0].lower() in ("any", "anything") or _ALL.search(said) or _ALL_IN_OTHER_WORDS.search(said):
        return ""
    return f"The evidence does not say “{word[0]}”"


def _predicates(clause: Wording) -> list[Wording]:
    """In "It folds flat and can hold up to 20 kg", the limit is no condition of folding."""
    return [clause] if _HEDGED.search(clause.prose) or _RELATIVE.search(clause.prose) else clause.split(_ALSO)


def _conditions(clause: Wording) -> Iterator[Wording]:
    for match in _IF.finditer(clause.prose):
        end = _CONDITION_END.search(clause.prose, match.end())
        yield Wording(clause.text[match.start() : end.start() if end else None])
    for figure in clause.figures:
        if limit := bound(clause, figure):
            yield Wording(limit.text)


def _keeps(claim: Wording, condition: Wording, clause: Wording) -> bool:
    if condition.figures:
        # Of "up to 2 kg by post and up to 30 kg by courier", a claim may give either.
        alike = [f for f in clause.figures if bound(clause, f) and rivals(f, condition.figures[0])]
        choices = alike if re.search(r" (?:and|or) ", clause.prose) else []
        return any(states(claim, figure) for figure in (*condition.figures, *choices))
    own = condition.terms - Wording(clause.text.replace(condition.text, " ")).terms
    reworded = _HEDGED.search(claim.prose) and (_ALL.search(clause.prose) or not _ALL.search(claim.prose))
    return bool(reworded) or 2 * len(own & claim.terms) >= len(own)
