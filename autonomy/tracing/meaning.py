"""Objections that the entailment model often misses: a lost "not", a lost condition, a gained "all"."""

import re
from collections.abc import Sequence
from itertools import product

from autonomy.tracing.evidence import Statement
from autonomy.tracing.exactness import bound, states
from autonomy.tracing.wording import Wording, content
from connect_site.language.terms import stem, words

_NOT = re.compile(
    r"\b(?:not(?! only)|no|never|cannot|without|neither|nor|none|nothing|nobody)\b"
    r"(?! (?:more|less|fewer|later|earlier|longer) than| matter)|n't\b",
    re.I,
)
_NOT_IN_OTHER_WORDS = re.compile(
    r"\b(?:un(?!der|til|it)\w{3,}|non-?\w+|\w{3,}less|free|exclu\w+|except|apart from|other than|instead|rather"
    r"|avoid\w*|prevent\w*|refus\w+|closed?|optional|prohibit\w+|forbid\w*|banned|final|only|lose|lost|stop\w*"
    r"|lack\w*|fail\w*|void\w*|in(?:eligible|valid|compatible)|impossible)\b",
    re.I,
)
_IF = re.compile(
    r"\b(?:if(?! (?:you (?:like|wish|prefer|want)|needed|necessary|desired|possible))|unless|provided|providing"
    r"|(?:as|so) long as|on condition|subject to|except|excluding|apart from|only (?:when|for|with|on|to|after))\b",
    re.I,
)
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
    r"\b(?:except\w*|exclu\w+|apart from|other than|unless|only|not (?:cover|appl|includ|eligible|available)\w*)\b",
    re.I,
)
_OPPOSITE_PREFIXES = ("un", "non", "in", "im", "dis", "de", "anti", "counter")
_COORDINATE = re.compile(r";\s|,\s(?:and|but|so|then)\s")


def flipped_negation(claim: Wording, support: Sequence[Statement]) -> str:
    theirs = [clause for statement in support for clause in statement.said.clauses]
    for ours in claim.clauses:
        shared = [len(ours.terms & clause.terms) for clause in theirs]
        nearest = [clause for clause, count in zip(theirs, shared, strict=True) if count == max(shared) > 0]
        if nearest and all(_denies(clause, ours) or _denies(ours, clause) for clause in nearest):
            return f"The evidence says the opposite: “{nearest[0].text}”"
    # An item slipped into a list is too small a part of its clause to be found above.
    for phrase in () if is_negative(claim) else claim.phrases:
        holders = [clause for clause in theirs if phrase.terms and phrase.terms <= clause.terms]
        if holders and all(_denies(clause, phrase) for clause in holders):
            return f"The evidence says the opposite: “{holders[0].text}”"
    return ""


def flipped_prefix(claim: Wording, support: Sequence[Statement]) -> str:
    """Such as "opened" for "unopened"."""
    ours, theirs = _joined(claim.prose), _joined(" ".join(statement.said.prose for statement in support))
    if _NOT.search(claim.prose) or any(_NOT.search(statement.said.prose) for statement in support):
        return ""
    for said, known in product(sorted(ours - theirs), sorted(theirs - ours)):
        if any(prefix + said == known or prefix + known == said for prefix in _OPPOSITE_PREFIXES):
            return f"The evidence says “{known}”, not “{said}”"
    return ""


def dropped_condition(claim: Wording, support: Sequence[Statement]) -> str:
    for position, statement in enumerate(support):
        elsewhere = frozenset().union(*(other.said.terms for other in support[:position]))
        clauses = statement.said.split(_COORDINATE)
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
    if not (word := _ALL.search(claim.prose)) or _NOT.search(claim.prose[: word.start()]):
        return ""
    said = " ".join(statement.in_context.text for statement in support)
    if (
        not _HEDGED.search(claim.prose)
        and not _EXCEPTION.search(claim.prose)
        and not _NOT.search(claim.prose)
    ):
        for statement in nearby:
            excepts = _EXCEPTION.search(statement.said.prose) and statement.said.terms & claim.terms
            if excepts or (
                statement.lead and statement not in support[:1] and " must " in statement.said.text
            ):
                return f"It says “{word[0]}”, but the evidence says “{statement.said.text}”"
    # "Report any damage" widens nothing, so "any" is left to the entailment model.
    if word[0].lower() == "any" or _ALL.search(said) or _ALL_IN_OTHER_WORDS.search(said):
        return ""
    return f"The evidence does not say “{word[0]}”"


def _joined(text: str) -> set[str]:
    return {word for word in words(re.sub(r"(?i)\b(non|anti|counter)-", r"\1", text)) if len(word) > 3}


def is_negative(wording: Wording) -> bool:
    return bool(_NOT.search(wording.prose) or _NOT_IN_OTHER_WORDS.search(wording.prose))


def _denies(one: Wording, other: Wording) -> bool:
    """`one` says "not" of something that `other` says plainly."""
    if is_negative(other):
        return False
    for match in _NOT.finditer(one.prose):
        denied = (
            content(re.split(r"[,(]", one.prose[match.end() :])[0])[:2]
            or content(one.prose[: match.start()])[-1:]
        )
        if any(stem(word) in other.terms for word in denied):
            return True
    return False


def _conditions(clause: Wording) -> list[Wording]:
    found = []
    for match in _IF.finditer(clause.prose):
        end = re.compile(r"[,;)]|\.?$").search(clause.prose, match.end())
        found.append(Wording(clause.text[match.start() : end.start() if end else None]))
    for figure in clause.figures:
        if limit := bound(clause, figure):
            found.append(Wording(limit.text))
    return found


def _keeps(claim: Wording, condition: Wording, clause: Wording) -> bool:
    if condition.figures:
        return any(states(claim, figure) for figure in condition.figures)
    own = condition.terms - Wording(clause.text.replace(condition.text, " ")).terms
    return bool(_HEDGED.search(claim.prose)) or 2 * len(own & claim.terms) >= len(own)
