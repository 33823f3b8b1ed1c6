"""Knowledge as files that a person can read, and those files as imports again."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from typing import Any
from uuid import UUID, uuid4, uuid5

from django.utils.text import slugify

from connect_site.errors import Refused
from connect_site.sheets import is_yes, read_sheet, write_sheet
from connect_site.workspaces.models import User, Workspace
from knowledge import imports, sources
from knowledge.models import Disagreement, Fact, Import, Page, Site, Source, Use
from knowledge.web import sites
from mail.models import Mailbox

SOURCES, FACTS, SETTLED, SITES = "sources.csv", "facts.csv", "both-right.csv", "sites.csv"
_SITE = ("url", "reach", "page_limit", "refresh_days", *Use.USE)
_SOURCE = ("title", "path", "kind", "file_name", "url", "site", "gone", *Use.USE, "id")
_FACT = ("path", "heading", "text", "derived_text", "retired")
_SETTLED = ("first", "second")


def files_of(workspace: Workspace) -> Iterator[tuple[str, bytes]]:
    addresses = dict(Mailbox.within(workspace).values_list("pk", "address"))
    pages = Page.within(workspace).exclude(source=None)
    sites_of = dict(pages.values_list("source", "site__url"))
    gone = set(pages.filter(in_use=False).values_list("source", flat=True))

    def row_of(used: Use, columns: tuple[str, ...]) -> dict[str, Any]:
        mailboxes = " ".join(addresses.get(pk, "gone") for pk in used.mailboxes)
        return {name: getattr(used, name, "") for name in columns} | {"mailboxes": mailboxes}

    rows, paths = [], {}
    for number, source in enumerate(Source.within(workspace).order_by("title", "pk").iterator(20), 1):
        paths[source.pk] = f"sources/{number}-{slugify(source.title)[:60]}.txt"
        yield paths[source.pk], source.text.encode()
        where = {"path": paths[source.pk], "site": sites_of.get(source.pk), "gone": source.pk in gone}
        rows.append(row_of(source, _SOURCE) | where)
    yield SOURCES, write_sheet(_SOURCE, rows)
    yield SITES, write_sheet(_SITE, (row_of(site, _SITE) for site in Site.within(workspace).order_by("url")))
    facts = Fact.within(workspace).filter(vanished=False, source__in=paths)
    facts = facts.order_by("source__title", "source", "start", "created_at")
    stated = facts.values("source", *_FACT[1:]).iterator()
    yield FACTS, write_sheet(_FACT, ({**row, "path": paths[row["source"]]} for row in stated))
    settled = Disagreement.within(workspace).filter(settled=True, first__retired=False, second__retired=False)
    pairs = settled.order_by("first__text", "second__text").values_list("first__text", "second__text")
    yield SETTLED, write_sheet(_SETTLED, (dict(zip(_SETTLED, pair, strict=True)) for pair in pairs))


def restore(workspace: Workspace, text_of: Callable[[str], str], *, by: User | None, batch: UUID) -> None:
    """Queues an import for each Source. `text_of` gives a file of the export by its path."""
    facts: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for fact in read_sheet(FACTS, text_of(FACTS), _FACT):
        facts[fact["path"]].append({**fact, "retired": is_yes(fact["retired"])})
    settled = [[row["first"], row["second"]] for row in read_sheet(SETTLED, text_of(SETTLED), _SETTLED)]
    mailboxes = dict(Mailbox.within(workspace).values_list("address", "pk"))
    for row in read_sheet(SITES, text_of(SITES), _SITE):
        try:
            limit, days = (int(row[name]) for name in ("page_limit", "refresh_days"))
            settings: dict[str, Any] = {
                "reach": row["reach"],
                "page_limit": limit,
                "refresh_days": Site.Every(days),
            }
            sites.add(workspace, row["url"], **settings, **_use(workspace, row, mailboxes))
        except (Refused, ValueError) as error:
            cause = Refused(f"Its row in {SITES} cannot be used. {error}")
            imports.add(workspace, row["url"], cause, by=by, batch=batch)
    for row in read_sheet(SOURCES, text_of(SOURCES), _SOURCE):
        try:
            job = _job(workspace, row, mailboxes)
            job.by, job.batch, texts = by, batch, {fact["text"] for fact in facts[row["path"]]}
            both_right = [pair for pair in settled if texts.intersection(pair)]
            job.restores |= {"facts": facts[row["path"]], "both_right": both_right}
            imports.start(job, text_of(row["path"]).encode())
        except Refused as refusal:
            cause = Refused(f"Its row in {SOURCES} cannot be used. {refusal}")
            imports.add(workspace, row["title"], cause, by=by, batch=batch)


def _job(workspace: Workspace, row: dict[str, str], mailboxes: dict[str, UUID]) -> Any:
    if row["kind"] not in Source.Kind.values:
        raise Refused(f"Its kind must be one of {', '.join(Source.Kind.values)}.")
    try:
        identity = str(UUID(row["id"]) if row["id"] else uuid4())
    except ValueError:
        raise Refused("Leave its id as it was, or empty.") from None
    remarks = [
        f"It is limited to {address}, which is no mailbox here. Open it and choose its mailboxes."
        for address in row["mailboxes"].lower().split()
        if address not in mailboxes
    ]
    saved = {
        "kind": row["kind"],
        "file_name": sources.file_name(row["file_name"]),
        "url": row["url"] and sites.address(row["url"]),
        "site": row["site"],
        "gone": is_yes(row["gone"]),
        "id": identity,
        "remarks": remarks,
    }
    title = sources.file_name(row["title"])
    return Import(
        workspace=workspace, name=title, title=title, restores=saved, **_use(workspace, row, mailboxes)
    )


def _use(workspace: Workspace, row: dict[str, str], mailboxes: dict[str, UUID]) -> dict[str, Any]:
    """What was limited to a mailbox that is not here stays limited, to an id that no mailbox has."""
    try:
        ends_on = date.fromisoformat(row["ends_on"]) if row["ends_on"] else None
    except ValueError:
        raise Refused(f"Write ends_on like 2030-12-31, not “{row['ends_on'][:40]}”.") from None
    return {
        "internal": is_yes(row["internal"]),
        "prices_may_be_quoted": is_yes(row["prices_may_be_quoted"]),
        "mailboxes": [
            mailboxes.get(one) or uuid5(workspace.pk, one) for one in row["mailboxes"].lower().split()
        ],
        "ends_on": ends_on,
    }
