"""Facts that say the same of one subject with another figure. False alarms hold mail, so we flag few."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from connect_site.errors import Refused
from connect_site.language.figures import Figure, Kind
from connect_site.language.sentences import split_sentences
from connect_site.language.terms import terms, words
from connect_site.workspaces.models import User
from knowledge.derivation import HEADING_SEPARATOR
from knowledge.derivation.statement import Shape
from knowledge.models import Conflict, Fact
from knowledge.storing import lock_knowledge, withdraw
from knowledge.wording import Claim, claims

_NO_SUBJECT = frozenset(
    terms(
        "policy policies faq frequently asked questions answers help guide information info terms conditions "
        "general notes page customer support centre center old new current updated latest rules summary copy "
        "leaflet brochure flyer handbook booklet catalogue newsletter website site home welcome shop store "
        "company business"
    )
)
# What any business's pages are about, as opposed to the product or place that one page is for.
_TOPICS = _NO_SUBJECT | frozenset(
    terms(
        "delivery shipping postage returns refunds exchanges warranty guarantee repairs care orders buying "
        "paying payments billing prices pricing booking cancellations account contact opening hours visiting "
        "services getting started"
    )
)
_SPEAKS = frozenset({"you", "your", "we", "us", "our", "how", "what"})
_LEANS_ON_TITLE = frozenset({"it", "its", "this", "they", "these"})


def disagreeing(facts: Iterable[Fact]) -> list[Conflict]:
    """The open conflicts that touch these Facts."""
    return list(
        _touching(facts).filter(settled=False).select_related("first", "second").order_by("created_at")
    )


@transaction.atomic
def settle(conflict: Conflict, *, keep: Fact | None, by: User | None) -> None:
    """Retires the Fact that is not kept. With none to keep, both are right."""
    if keep is not None and keep.pk not in (conflict.first_id, conflict.second_id):
        raise Refused("Keep one of the two Facts that disagree, or both.")
    lock_knowledge(conflict.workspace_id)
    if not Conflict.objects.filter(pk=conflict.pk, settled=False).update(settled=True, settled_by=by):
        raise Refused("These Facts no longer disagree: someone has settled or changed them.")
    conflict.settled, conflict.settled_by = True, by
    if keep is not None:
        withdraw(conflict.second if keep.pk == conflict.first_id else conflict.first, by=by)


def review(changed: Sequence[Fact]) -> None:
    """Flags and clears the conflicts of Facts that came or changed, whatever was settled before."""
    _touching(changed).delete()
    live = [fact for fact in changed if fact.wordings and not fact.retired]
    if not live:
        return
    workspace_id = live[0].workspace_id
    alike = Fact.objects.filter(
        workspace_id=workspace_id,
        retired=False,
        wordings__overlap=[w for fact in live for w in fact.wordings],
    )
    pairs = set(_pairs(live, alike.defer("embedding", "words"), live[0].workspace.name))
    Conflict.objects.bulk_create(
        Conflict(workspace_id=workspace_id, first_id=a, second_id=b) for a, b in pairs
    )


def _touching(facts: Iterable[Fact]) -> QuerySet[Conflict]:
    ids = [fact.pk for fact in facts]
    return Conflict.objects.filter(Q(first__in=ids) | Q(second__in=ids))


def _pairs(changed: Sequence[Fact], stored: Iterable[Fact], business: str) -> Iterator[tuple[UUID, UUID]]:
    by_wording = defaultdict(list)
    for fact in stored:
        for claim in claims(fact.text):
            by_wording[claim.fingerprint].append((fact, claim))
    for fact in changed:
        for claim in claims(fact.text):
            for other, theirs in by_wording[claim.fingerprint]:
                differ = _differ(claim.figures, theirs.figures)
                if differ and _same_subject(fact, claim, other, theirs, business):
                    yield min(fact.pk, other.pk), max(fact.pk, other.pk)


def _same_subject(first: Fact, claim: Claim, second: Fact, counterclaim: Claim, business: str) -> bool:
    if first == second:
        return False
    if first.source_id == second.source_id:
        # An author who repeats a wording with another figure is listing cases.
        if first.text == first.derived_text and second.text == second.derived_text:
            return False
        if first.shape == second.shape == Shape.ROW:
            return False
    our_path, their_path = _path(first, business), _path(second, business)
    if words(claim.sentence)[0] not in _LEANS_ON_TITLE and _one_section_of_two_pages(our_path, their_path):
        our_path, their_path = our_path[-1:], their_path[-1:]
    ours, theirs = _subject(our_path, first, claim), _subject(their_path, second, counterclaim)
    if ours == theirs:
        return True
    # "Returns > Changed your mind?" is about the same as "FAQ", but "Delivery > France" is not.
    wider, names = (ours, _names(their_path, second)) if ours < theirs else (theirs, _names(our_path, first))
    return (ours < theirs or theirs < ours) and not names - wider - claim.terms - _NO_SUBJECT


def _path(fact: Fact, business: str) -> list[str]:
    """The title and headings above a Fact. Every Fact is about the business, so its name is left out."""
    return fact.heading.replace(business, "").split(HEADING_SEPARATOR)


def _one_section_of_two_pages(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """True of "Paying > Vouchers" and "Plan your visit > Vouchers", but not of two products' pages."""
    if min(len(ours), len(theirs)) < 2 or not set(terms(ours[-1])) == set(terms(theirs[-1])) != set():
        return False
    our_own, their_own = (set(terms(" ".join(path[:-1]))) - _TOPICS for path in (ours, theirs))
    contrast = our_own and their_own and our_own != their_own  # "Washing your tent", "Washing your jacket".
    return not contrast and all(map(_is_topic, (*ours[:-1], *theirs[:-1])))


def _is_topic(title: str) -> bool:
    own = set(terms(title)) - _TOPICS
    return not own or (bool(_SPEAKS & set(words(title))) and not own & _capitalised(title))


def _subject(path: Sequence[str], fact: Fact, claim: Claim) -> set[str]:
    """What the headings and the sentences before it say that the claim is about."""
    opening = fact.text[: fact.text.find(claim.sentence)]
    return set(terms(" ".join([*path, opening]))) - claim.terms - _NO_SUBJECT


def _names(path: Sequence[str], fact: Fact) -> set[str]:
    parts = (*path, *split_sentences(fact.text))
    return set().union(*(terms(part) if len(part.split()) <= 2 else _capitalised(part) for part in parts))


def _capitalised(text: str) -> set[str]:
    return set(terms(" ".join(word for word in text.split()[1:] if not word.islower())))


def _differ(ours: Sequence[Figure], theirs: Sequence[Figure]) -> bool:
    """Where two figures change, as in "5 kg costs £4" and "10 kg costs £7", the first is another case."""
    if len(ours) != len(theirs):
        return False
    changed = [(a, b) for a, b in zip(ours, theirs, strict=True) if a.measure != b.measure]
    return len({a.start for a, _ in changed}) == 1 and all(_comparable(a, b) for a, b in changed)


def _comparable(ours: Figure, theirs: Figure) -> bool:
    return ours.kind is theirs.kind is Kind.TIME or ours.measure[1] == theirs.measure[1]
