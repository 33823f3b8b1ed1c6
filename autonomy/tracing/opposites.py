"""Objections to a claim that uses the evidence's words to say the reverse."""

import re
from collections.abc import Sequence
from itertools import product

from autonomy.tracing.evidence import Statement
from autonomy.tracing.wording import Wording, content
from connect_site.language.terms import stem, words

NOT = re.compile(
    r"\b(?:not(?! only)|no|never|cannot|without|neither|nor|none|nothing|nobody)\b"
    r"(?! (?:more|less|fewer|later|earlier|longer) than| matter)|n't\b",
    re.I,
)
_NOT_IN_OTHER_WORDS = re.compile(
    r"\b(?:un(?!der|til|it)\w{3,}|non-?\w+|\w{3,}less|free|exclu\w+|except|apart from|other than|instead"
    r"|rather|avoid\w*|prevent\w*|refus\w+|closed?|optional|prohibit\w+|forbid\w*|banned|final|only|lose|lost"
    r"|stop\w*|lack\w*|fail\w*|void\w*|in(?:eligible|valid|compatible)|impossible)\b",
    re.I,
)
_PREFIXES = ("un", "non", "in", "im", "dis", "de", "anti", "counter")
_PAIRS = """
    above/below before/after over/under inside/outside indoors/outdoors upper/lower top/bottom front/back
    front/rear left/right first/last minimum/maximum more/less higher/lower larger/smaller bigger/smaller
    longer/shorter earlier/later faster/slower hot/cold warm/cool wet/dry open/closed include/exclude
    increase/decrease enable/disable tighten/loosen add/remove accept/reject import/export upload/download
    upgrade/downgrade optional/required optional/compulsory optional/mandatory automatically/manually
    horizontal/vertical public/private morning/afternoon morning/evening online/offline inner/outer
"""
_OPPOSITES = {frozenset(map(stem, pair.split("/"))) for pair in _PAIRS.split()}


def flipped_negation(claim: Wording, support: Sequence[Statement]) -> str:
    theirs = [
        clause for each in support for text in (each.said, Wording(each.lead)) for clause in text.clauses
    ]
    for ours in claim.clauses:
        shared = [len(ours.terms & clause.terms) for clause in theirs]
        nearest = [clause for clause, count in zip(theirs, shared, strict=True) if count == max(shared) > 0]
        if nearest and all(_denies(clause, ours) or _denies(ours, clause) for clause in nearest):
            return f"The evidence says otherwise: “{nearest[0].text}”"
    # An item slipped into a list is too small a part of its clause to be found above.
    for phrase in () if is_negative(claim) else claim.phrases:
        holders = [clause for clause in theirs if phrase.terms and phrase.terms <= clause.terms]
        if holders and all(_denies(clause, phrase) or _rules_out(clause, phrase) for clause in holders):
            return f"The evidence says otherwise: “{holders[0].text}”"
    return ""


def flipped_word(claim: Wording, support: Sequence[Statement]) -> str:
    """Such as "opened" for "unopened", or "below" for "above"."""
    source = " ".join(statement.said.prose for statement in support)
    if bool(NOT.search(claim.prose)) != bool(NOT.search(support[0].said.prose)):
        return ""
    ours, theirs = _by_stem(claim.prose), _by_stem(source)
    for said, known in product(sorted(ours.keys() - theirs.keys()), sorted(theirs.keys() - ours.keys())):
        short, long = sorted((ours[said], theirs[known]), key=len)
        prefixed = len(short) > 3 and any(prefix + short == long for prefix in _PREFIXES)
        opposed = {said, known} in _OPPOSITES and _setting(claim.prose, ours[said]) & _setting(
            source, theirs[known]
        )
        if prefixed or opposed:
            return f"The evidence says “{theirs[known]}”, not “{ours[said]}”"
    return ""


def is_negative(wording: Wording) -> bool:
    return bool(NOT.search(wording.prose) or _NOT_IN_OTHER_WORDS.search(wording.prose))


def _denies(one: Wording, other: Wording) -> bool:
    """`one` says "not" of something that `other` says plainly."""
    if is_negative(other):
        return False
    for match in NOT.finditer(one.prose):
        after = re.split(r"[,(]", one.prose[match.end() : match.end() + 100])[0]
        denied = content(after)[:2] or content(one.prose[max(0, match.start() - 100) : match.start()])[-1:]
        if any(stem(word) in other.terms for word in denied):
            return True
    return False


def _rules_out(clause: Wording, phrase: Wording) -> bool:
    """The phrase is the subject of a "not", as in "Boots are not for hire"."""
    match = NOT.search(clause.prose)
    return match is not None and phrase.terms == Wording(clause.text[: match.start()]).terms


def _setting(text: str, word: str) -> set[str]:
    """The content words on either side of a word."""
    before, _, after = f" {' '.join(words(text))} ".partition(f" {word} ")
    return {stem(neighbour) for neighbour in content(before)[-1:] + content(after)[:1]}


def _by_stem(text: str) -> dict[str, str]:
    return {stem(word): word for word in words(re.sub(r"(?i)\b(non|anti|counter)-", r"\1", text))}
