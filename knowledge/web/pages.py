"""What a visit does to a page's Source. Only clear word from the site takes Facts out of use."""

from dataclasses import dataclass, replace
from hashlib import sha256

from connect_site.errors import Refused
from knowledge import sources
from knowledge.derivation.statement import Statement
from knowledge.models import Page, Site, Source
from knowledge.storing import to_embed
from knowledge.vectors import Vectors, embedded
from knowledge.web import addresses, listing
from knowledge.web.visits import Found, Visit

KEPT = "Its last good version is still in use."
LEFT_OUT = "Left out, because its Source was deleted."
INHERITED = "inherited"  # In place of a digest, while a page holds the Source of one that moved to it.
ALIKE = 0.8  # The share of a page's lines that its canonical page must have. Many sites name the wrong one.


@dataclass(frozen=True)
class Lesson:
    statements: list[Statement]
    vectors: Vectors


def prepare(page: Page, visit: Visit) -> tuple[Visit, Lesson]:
    """The slow part, which is done before any lock is taken."""
    if visit.found is not Found.TEXT or page.is_left_out or (page.in_use and page.digest == _digest(visit)):
        return visit, Lesson([], {})
    twin = page.site.pages.filter(digest=_digest(visit)).exclude(source=None).first()
    source = page.source or (twin and twin.source) or Source()
    try:
        statements = sources.statements_of(source, visit.title, visit.text)
    except Refused:
        return replace(visit, found=Found.EMPTY, note="The page states nothing."), Lesson([], {})
    return visit, Lesson(statements, embedded(to_embed(source, statements)))


def record(page: Page, visit: Visit, lesson: Lesson) -> None:
    """Leaves in `page.links` what to read next, which after a failure is what it linked to before."""
    links = _to_follow(page, visit)
    had_text = page.in_use and page.digest != INHERITED
    if visit.found in (Found.MOVED, Found.DIVERTED):
        _redirected(page, visit)
    elif visit.found is Found.SAME:
        _unchanged(page)
    elif visit.found is Found.EMPTY and page.links and not links:
        fail(page, visit.note)
    elif visit.found in (Found.FAULT, Found.OUTAGE) or (visit.found is Found.EMPTY and had_text):
        page.links = list(dict.fromkeys([*links, *page.links]))
        fail(page, visit.note)
    elif visit.found is Found.LINKS and not links:
        fail(page, "The sitemap lists no pages of its own site.")
    else:
        page.links, page.lists_sitemaps, page.validators = links, visit.lists_sitemaps, visit.validators
        if visit.found is Found.TEXT:
            _read(page, visit, lesson)
        else:
            retire(page, Page.Outcome.GONE if visit.found is Found.GONE else Page.Outcome.SKIPPED, visit.note)


def fail(page: Page, cause: str) -> None:
    if page.is_left_out:
        page.outcome, page.note = Page.Outcome.SKIPPED, LEFT_OUT
        return
    page.outcome, page.note, page.validators = Page.Outcome.FAILED, cause, {}
    if page.in_use:
        page.note += f" {KEPT}"
        Source.objects.filter(page=page).update(problem=page.note)


def retire(page: Page, outcome: Page.Outcome, cause: str) -> None:
    """The Source stays, with its history and staff's corrections, for the day that the page is back."""
    page.outcome, page.note = outcome, cause
    if page.source and page.in_use:
        sources.swap_in(page.source, page.source.title, page.source.text, [], {})
        page.in_use = False
    if page.source:
        page.note += " Its Facts are retired."
        Source.objects.filter(pk=page.source.pk).update(problem=page.note)


def _to_follow(page: Page, visit: Visit) -> list[str]:
    if visit.lists_sitemaps:
        return visit.links
    return (
        listing.within(page.site, visit.links)
        if page.is_sitemap or page.site.reach == Site.Reach.SITE
        else []
    )


def _unchanged(page: Page) -> None:
    if page.is_left_out:
        page.outcome, page.note = Page.Outcome.SKIPPED, LEFT_OUT
    elif page.in_use:
        page.outcome, page.note = Page.Outcome.UNCHANGED, ""
        Source.objects.filter(page=page).exclude(problem="").update(problem="")


def _read(page: Page, visit: Visit, lesson: Lesson) -> None:
    if page.is_left_out or (page.in_use and page.digest == _digest(visit)):
        _unchanged(page)
    elif _awaits_canonical(page, visit):
        page.validators = {}
        listing.put_back(page)
    elif original := _original(page, visit):
        page.validators = {}  # It is wanted in full if the original goes.
        note = f"It has the same text as {original.url}."
        if page.in_use and addresses.key(visit.canonical) != original.key:
            fail(page, note)  # As every page has while a site shows "Back soon".
        else:
            retire(page, Page.Outcome.SKIPPED, note)
    else:
        _learn(page, visit, lesson)


def _learn(page: Page, visit: Visit, lesson: Lesson) -> None:
    site = page.site
    if not page.source and (twin := site.pages.filter(digest=_digest(visit)).exclude(source=None).first()):
        _hand_over(twin, page)  # It has moved, with no redirect.
    outcome = Page.Outcome.CHANGED if page.source else Page.Outcome.NEW
    source = page.source or Source(workspace=site.workspace, kind=Source.Kind.PAGE, **site.use)
    source.url = visit.url
    changes = sources.swap_in(source, visit.title, visit.text, lesson.statements, lesson.vectors)
    page.source, page.in_use, page.digest = source, True, _digest(visit)
    page.outcome, page.note = outcome, f"{changes}. {visit.note}".strip()


def _awaits_canonical(page: Page, visit: Visit) -> bool:
    """The page that it names goes first, and so gets the Source."""
    named = listing.within(page.site, [visit.canonical]) if page.site.reach == Site.Reach.SITE else []
    if page.put_back or page.is_start or not named or addresses.key(named[0]) == page.key:
        return False
    listing.add(page.site, named)
    return page.site.listed.filter(key=addresses.key(named[0]), pending=True).exists()


def _original(page: Page, visit: Visit) -> Page | None:
    """A page that already gives these Facts: one read in this round, or by another Site for the same use."""
    site = page.site
    read = site.listed.filter(pending=False, in_use=True).exclude(pk=page.pk)
    if twin := read.filter(digest=_digest(visit)).first():
        return twin
    named = read.filter(key=addresses.key(visit.canonical)).first() if visit.canonical else None
    lines = set(filter(None, visit.text.splitlines()))
    if named and named.source and len(lines & set(named.source.text.splitlines())) >= ALIKE * len(lines):
        return named
    others = Page.within(site.workspace).filter(key=page.key, in_use=True).exclude(site=site)
    alike = (other for other in others if other.source and other.source.use == site.use)
    return None if page.in_use else next(alike, None)


def _redirected(page: Page, visit: Visit) -> None:
    site, [target] = page.site, visit.links
    leads_the_site = page.is_start and page.links and page.links != [target]
    if visit.found is Found.DIVERTED and (page.in_use or leads_the_site):
        fail(page, f"{visit.note} If it has moved for good, add that address.")
        return
    if page.is_start:
        site.root = "" if addresses.is_below(target, site.url) else target
    page.links = [target] if page.is_start or page.is_sitemap else listing.within(site, [target])
    page.lists_sitemaps, page.validators = page.is_sitemap, {}
    listing.add(site, page.links, sitemaps=page.is_sitemap, start=page.is_start)
    heir = site.listed.filter(key=addresses.key(target), source=None, pending=True, in_use=False).first()
    if heir and page.in_use:
        _hand_over(page, heir)
        heir.save()
    retire(page, Page.Outcome.SKIPPED, visit.note)


def _hand_over(page: Page, heir: Page) -> None:
    """So that a page's Facts keep their history and corrections at its new address."""
    heir.source, heir.in_use, heir.digest, heir.validators = page.source, page.in_use, INHERITED, {}
    page.source, page.in_use, page.digest, page.validators = None, False, "", {}
    page.save()


def _digest(visit: Visit) -> str:
    return sha256(f"{visit.title}\n{visit.text}".encode()).hexdigest()
