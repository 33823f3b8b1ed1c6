"""Whether two Facts of like wording disagree. False alarms hold mail, so a doubt is not flagged."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import groupby

from connect_site.language.figures import Figure, Kind, figures
from connect_site.language.sentences import split_sentences
from connect_site.language.terms import words
from knowledge.derivation import HEADING_SEPARATOR
from knowledge.derivation.statement import Shape
from knowledge.models import Fact
from knowledge.wording import Claim, claims, meaning

_NO_SUBJECT = meaning(
    "policy policies faq faqs frequently asked questions answers help guide information info terms "
    "conditions general notes page customer support centre center old new current updated latest rules "
    "summary copy leaflet brochure flyer handbook booklet catalogue newsletter website site home welcome "
    "shop store company business"
)
# One wording means two things on pages about two of these: "Claims take 5 days".
_DEALINGS = meaning("delivery returns refunds exchanges warranty repairs cancellations")
# What any business's pages are about, as opposed to the product or place that one page is for.
_TOPICS = (_NO_SUBJECT | _DEALINGS) | meaning(
    "care orders buying paying payments billing prices pricing booking account contact opening hours "
    "visiting services getting started ways membership guest visitor stay house security "
    "privacy overview know arrival facilities subscriptions plans manual user sale use checkout"
)
_OCCASIONS = meaning("holiday christmas easter thanksgiving festive summer winter spring autumn season")
_PLAN = re.compile(r"(\w+) (?:plan|tier|edition|package|account|customers)\b")
_SPEAKS = frozenset({"you", "your", "we", "us", "our", "how", "what"})
_LEANS_ON_TITLE = frozenset({"it", "its", "this", "they", "these"})
_FREE = "money "  # In no currency.
_DAY = 86_400  # Seconds.
# The least and the most that each unit of time can be, in seconds.
_LASTS = {"second": (1, 1), "working day": (_DAY, 1.7 * _DAY), "month": (28 * _DAY, 31 * _DAY)}


def disagree(first: Fact, second: Fact, business: str) -> bool:
    rivals = (
        (claim, counterclaim)
        for claim in _claims(first)
        for counterclaim in _claims(second)
        if claim.rivals(counterclaim) and (not claim.figures or _differ(claim.figures, counterclaim.figures))
    )
    return first != second and any(
        _same_subject(first, claim, second, counterclaim, business) and _apply_together(first, second)
        for claim, counterclaim in rivals
    )


def fingerprints(fact: Fact) -> list[int]:
    """What a Fact is found by."""
    return _fingerprints(fact, _claims(fact))


def rival_fingerprints(fact: Fact) -> list[int]:
    """What finds the Facts that could disagree with this one."""
    return _fingerprints(fact, [claim.rival for claim in _claims(fact)])


def _fingerprints(fact: Fact, found: Sequence[Claim]) -> list[int]:
    """With its subject, a wording finds a page about the same thing among a thousand that share it."""
    subject = _own_subject(fact.heading)
    narrow = (claim.fingerprint(subject - claim.terms) for claim in found)
    return list(dict.fromkeys([*narrow, *(claim.fingerprint(None) for claim in found)]))


def _claims(fact: Fact) -> tuple[Claim, ...]:
    return claims(fact.text, _section(fact.heading))


@lru_cache(maxsize=4096)
def _section(heading: str) -> frozenset[str]:
    return meaning(heading.rpartition(HEADING_SEPARATOR)[2]) - _NO_SUBJECT


def _same_subject(first: Fact, claim: Claim, second: Fact, counterclaim: Claim, business: str) -> bool:
    our_path, their_path = _path(first, business), _path(second, business)
    if words(claim.sentence)[0] not in _LEANS_ON_TITLE and _one_section_of_two_pages(our_path, their_path):
        our_path, their_path = our_path[-1:], their_path[-1:]
    ours, theirs = _subject(our_path, first, claim), _subject(their_path, second, counterclaim)
    if first.source_id == second.source_id and not _edited(first, second):
        # An author who repeats a wording with another figure in one section is listing cases.
        return ours == theirs and meaning(first.heading) != meaning(second.heading)
    if ours == theirs:
        return True
    if ours | theirs <= _TOPICS and words(claim.sentence)[0] not in _LEANS_ON_TITLE:
        contrast = (ours - theirs) & _DEALINGS and (theirs - ours) & _DEALINGS
        if not contrast and (len(claim.terms) > 1 or claim.terms - _TOPICS):
            return True
    # "Returns > Changed your mind?" is about the same as "FAQ", but "Delivery > France" is not.
    wider, names = (ours, _names(their_path, second)) if ours < theirs else (theirs, _names(our_path, first))
    return (ours < theirs or theirs < ours) and not names - wider - claim.terms - _NO_SUBJECT


@lru_cache(maxsize=4096)
def _own_subject(heading: str) -> frozenset[str]:
    return meaning(heading) - _TOPICS


def _apply_together(first: Fact, second: Fact) -> bool:
    if first.source_id == second.source_id and first.shape == second.shape == Shape.ROW:
        return False
    ours, theirs = (set(_PLAN.findall(fact.heading.lower())) for fact in (first, second))
    if ours and theirs and ours != theirs:
        return False
    return _occasion(first) == _occasion(second)


def _occasion(fact: Fact) -> set[object]:
    dates = (figure for figure in figures(fact.heading) if figure.kind is Kind.DATE)
    return {*dates, *meaning(fact.heading) & _OCCASIONS}


def _edited(*facts: Fact) -> bool:
    return any(fact.text != fact.derived_text for fact in facts)


def _path(fact: Fact, business: str) -> list[str]:
    """The title and headings above a Fact. Every Fact is about the business, so its name is left out."""
    return fact.heading.replace(business, "").split(HEADING_SEPARATOR)


def _one_section_of_two_pages(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """True of "Paying > Vouchers" and "Plan your visit > Vouchers", but not of two products' pages."""
    if min(len(ours), len(theirs)) < 2 or not meaning(ours[-1]) == meaning(theirs[-1]) != frozenset():
        return False
    our_own, their_own = (_own_subject(" ".join(path[:-1])) for path in (ours, theirs))
    contrast = our_own and their_own and our_own != their_own  # "Washing your tent", "Washing your jacket".
    return not contrast and all(map(_is_topic, (*ours[:-1], *theirs[:-1])))


def _is_topic(title: str) -> bool:
    own = _own_subject(title)
    return not own or (bool(_SPEAKS & set(words(title))) and not own & _capitalised(title))


def _subject(path: Sequence[str], fact: Fact, claim: Claim) -> frozenset[str]:
    """What the headings and the sentences before it say that the claim is about."""
    opening = fact.text[: fact.text.find(claim.sentence)]
    return meaning(" ".join([*path, opening])) - claim.terms - _NO_SUBJECT


def _names(path: Sequence[str], fact: Fact) -> set[str]:
    headings = (meaning(part) - _TOPICS if len(part.split()) <= 2 else _capitalised(part) for part in path)
    return set().union(*headings, *map(_capitalised, split_sentences(fact.text)))


def _capitalised(text: str) -> frozenset[str]:
    return meaning(" ".join(word for word in text.split()[1:] if not word.islower()))


def _differ(ours: Sequence[Figure], theirs: Sequence[Figure]) -> bool:
    """Where two figures change, as in "5 kg costs £4" and "10 kg costs £7", the first is another case."""
    if all(figure.kind is Kind.TIME for figure in (*ours, *theirs)):
        return len(ours) == len(theirs) and ours != theirs
    our_ranges, their_ranges = list(_ranges(ours)), list(_ranges(theirs))
    if len(our_ranges) != len(their_ranges):
        return False
    changed = [(a, b) for a, b in zip(our_ranges, their_ranges, strict=True) if a != b]
    return len(changed) == 1 and _apart(*changed[0])


def _ranges(found: Sequence[Figure]) -> Iterator[list[tuple[Decimal | str, str]]]:
    """The two ends of "3 to 5 days" are one figure."""
    for _, ends in groupby(found, lambda figure: figure.start):
        yield [(figure.value, "time") if figure.kind is Kind.TIME else _measure(figure) for figure in ends]


def _measure(figure: Figure) -> tuple[Decimal | str, str]:
    return (figure.value, f"money {figure.unit}") if figure.kind is Kind.MONEY else figure.measure


def _apart(ours: Sequence[tuple[Decimal | str, str]], theirs: Sequence[tuple[Decimal | str, str]]) -> bool:
    our_unit, their_unit = ours[0][1], theirs[0][1]
    if our_unit == their_unit:
        # "Within 5 days" fits "3 to 5 days".
        return len(ours) == len(theirs) or ours[-1] != theirs[-1]
    if our_unit in _LASTS and their_unit in _LASTS:
        (our_least, our_most), (least, most) = (
            [float(ends[-1][0]) * seconds for seconds in _LASTS[ends[0][1]]] for ends in (ours, theirs)
        )
        return our_most < least or most < our_least
    units = (our_unit, their_unit)
    return _FREE in units and all(unit.startswith(_FREE) for unit in units)
