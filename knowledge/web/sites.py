"""The doors through which web sites are added, changed and removed. `rounds` reads them."""

import re
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from connect_site.errors import Refused
from connect_site.runtime.tasks import queue
from connect_site.web.client import checked
from connect_site.workspaces.models import Workspace
from knowledge import imports, sources
from knowledge.models import Page, Site, Source
from knowledge.models.sites import HIGHEST_PAGE_LIMIT
from knowledge.storing import lock_knowledge
from knowledge.web import addresses

_SCHEME = re.compile(r"[a-z][a-z\d+.-]*:(?!\d+(?:/|$))", re.I)  # And not a host with its port.
_SITEMAP = re.compile(r"\.xml(?:\.gz)?(?:\?|$)", re.I)


@transaction.atomic
def add(
    workspace: Workspace,
    url: str,
    *,
    reach: str | None = None,
    page_limit: int | None = None,
    refresh_days: int | None = None,
    **use: Any,
) -> Site:
    """An address that the workspace already has is refreshed, which lifts none of its limits of use."""
    url = address(url)
    lock_knowledge(workspace.pk)
    same = (
        one for one in Site.within(workspace).defer("robots") if addresses.key(one.url) == addresses.key(url)
    )
    site = next(same, None) or Site.objects.create(workspace=workspace, url=url)
    settings = {
        "url": url,
        "reach": Site.Reach.SITEMAP if _SITEMAP.search(url) else reach,
        "page_limit": page_limit,
        "refresh_days": refresh_days,
    }
    given = {name: value for name, value in settings.items() if value is not None}
    site = change(site, **given, **sources.chosen(use))
    refresh(site)
    return site


def address(typed: str) -> str:
    typed = typed.strip()
    url = checked(typed if _SCHEME.match(typed) else f"https://{typed}")
    return addresses.tidied(str(url))


@transaction.atomic
def change(site: Site, **settings: Any) -> Site:
    """What changes of `Use.USE` is handed on to the Site's Sources at once."""
    lock_knowledge(site.workspace_id)
    site = Site.objects.get(pk=site.pk)
    changed = {name: value for name, value in settings.items() if value != getattr(site, name)}
    for name, value in changed.items():
        setattr(site, name, value)
    if site.reach not in Site.Reach.values:
        raise Refused(f"Choose what to read: {', '.join(Site.Reach.values)}.")
    if not 1 <= site.page_limit <= HIGHEST_PAGE_LIMIT:
        raise Refused(f"Give a page limit from 1 to {HIGHEST_PAGE_LIMIT:,}.")
    site.save(update_fields=changed)
    if use := {name: value for name, value in changed.items() if name in Site.USE}:
        for source in Source.objects.filter(page__site=site).defer("text"):
            sources.set_use(source, **use)
    if "reach" in changed:
        site.pages.update(validators={}, links=[])
    if changed.keys() & {"reach", "page_limit"}:
        refresh(site)
    elif changed.keys() & {"refresh_days", "ends_on"} and site.refreshed_at:
        resting = Site.objects.filter(pk=site.pk, state=Site.State.RESTING)
        resting.update(due_at=next_round(site, site.refreshed_at))
    return site


@transaction.atomic
def refresh(site: Site) -> None:
    """A round that is under way starts again."""
    site.state, site.due_at = Site.State.WAITING, timezone.now()
    site.save(update_fields=["state", "due_at"])
    queue(imports.WORK)


@transaction.atomic
def bring_back(page: Page) -> None:
    """Reads a page again whose Source staff had deleted."""
    if Page.objects.filter(pk=page.pk, source=None).update(in_use=False, validators={}, digest=""):
        refresh(page.site)


@transaction.atomic
def remove(site: Site) -> None:
    lock_knowledge(site.workspace_id)
    Source.objects.filter(page__site=site).delete()
    site.delete()


def next_round(site: Site, last: datetime) -> datetime | None:
    return last + timedelta(site.refresh_days) if site.refresh_days and not site.has_ended else None
