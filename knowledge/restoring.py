"""The end of importing an exported Source: it is the same Source again, with what staff did to it."""

from collections import defaultdict, deque
from typing import Any
from uuid import UUID, uuid5

from django.db.models import Q

from knowledge import facts
from knowledge.models import Disagreement, Fact, Import, Page, Site, Source
from knowledge.web import addresses


def source_for(job: Import) -> Source:
    """The Source that was exported, or its copy from an earlier import, or else a new one."""
    saved: Any = job.restores
    copy = uuid5(job.workspace_id, saved["id"])
    same = Q(pk__in=[UUID(saved["id"]), copy])
    for name in ("file_name", "url"):
        same |= Q(**{name: saved[name]}) if saved[name] else Q()
    source = Source.within(job.workspace).filter(same).first() or Source(pk=copy, workspace=job.workspace)
    source.kind, source.file_name, source.url = saved["kind"], saved["file_name"], saved["url"]
    return source


def finish(source: Source, job: Import) -> list[str]:
    """Corrects, adds and retires Facts as the export has them. Returns what is worth telling."""
    saved: Any = job.restores
    here: dict[str, deque[Fact]] = defaultdict(deque)
    for fact in (
        source.facts.filter(vanished=False).defer("embedding", "words").order_by("start", "created_at")
    ):
        here[fact.derived_text or fact.text].append(fact)
    for row in saved["facts"]:
        alike = here[row["derived_text"]] or here[row["text"]]
        if alike:
            fact = alike.popleft()
        elif row["text"] != row["derived_text"] and not row["retired"]:
            fact = facts.add(source, row["text"], by=job.by, heading=row["heading"])
        else:
            continue
        if fact.retired and not row["retired"]:
            facts.restore(fact, by=job.by)
        if fact.text != row["text"] and not fact.retired:
            facts.correct(fact, row["text"], by=job.by)
        if row["retired"]:
            facts.retire(fact, by=job.by)
    _settle(source, {frozenset(pair) for pair in saved["both_right"]})
    _link_page(source, saved["site"], in_use=not saved["gone"])
    return saved["remarks"]


def _link_page(source: Source, site_url: str, *, in_use: bool) -> None:
    """So that the next refresh reads the page whole, and makes no twin of its Source."""
    unread: dict[str, Any] = {"in_use": in_use, "validators": {}, "digest": ""}
    if Page.objects.filter(source=source).update(**unread):
        return
    if site := Site.within(source.workspace).filter(url=site_url).first():
        page = {"url": source.url, "source": source, "pending": False, **unread}
        Page.objects.update_or_create(
            page, workspace=site.workspace, site=site, key=addresses.key(source.url)
        )


def _settle(source: Source, both_right: set[frozenset[str]]) -> None:
    ours = Disagreement.objects.filter(Q(first__source=source) | Q(second__source=source), settled=False)
    pairs = ours.values_list("pk", "first__text", "second__text")
    Disagreement.objects.filter(pk__in=[pk for pk, *texts in pairs if set(texts) in both_right]).update(
        settled=True
    )
