"""Keeps each day's tallies, so that the dashboard reads days and not rows.

A day that has changed is counted again from its rows, never adjusted, so a tally cannot drift.
"""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q, Sum
from django.utils import timezone

from assistant.dashboard.measures import MEASURES
from assistant.dashboard.periods import LENGTHS, Period
from assistant.models import StaleDay, Tally
from connect_site.runtime.advisory import lock_until_commit
from connect_site.workspaces.models import Workspace

SHOWN_FOR = timedelta(days=max(LENGTHS) + 1)
DAYS_AT_ONCE = 7  # The sweeps share a thread with the workers' heartbeat.


def sweep() -> None:
    shown = Workspace.objects.exclude(kind=Workspace.Kind.THROWAWAY)
    StaleDay.objects.filter(~Q(workspace__in=shown) | Q(at__lt=timezone.now() - SHOWN_FOR)).delete()
    for workspace in shown.filter(pk__in=StaleDay.objects.values("workspace")):
        _catch_up(workspace)


def is_behind(workspace: Workspace) -> bool:
    return StaleDay.objects.filter(workspace=workspace).exists()


def _catch_up(workspace: Workspace) -> None:
    stale = StaleDay.objects.filter(workspace=workspace).order_by("-at")
    for _ in range(DAYS_AT_ONCE):
        if not (newest := stale.values_list("at", flat=True).first()):
            return
        date = timezone.localdate(newest, workspace.zone)
        day = Period(date, date, workspace.zone)
        _recount(workspace, day)
        stale = stale.exclude(day.holds("at"))  # Or a busy today would keep the other days waiting.


@transaction.atomic
def _recount(workspace: Workspace, day: Period) -> None:
    lock_until_commit(f"tallies {workspace.pk}")
    # The marks go before the rows are read, so one that commits meanwhile stays for the next count. None goes
    # if another machine has just counted this day, or if the time zone is no longer the one that we read.
    marks = StaleDay.objects.filter(day.holds("at"), workspace=workspace, workspace__time_zone=day.zone.key)
    if marks.delete()[0]:
        Tally.within(workspace).filter(measure__in=MEASURES, day=day.first).delete()
        Tally.objects.bulk_create(_counted(workspace, day))


def _counted(workspace: Workspace, day: Period) -> Iterator[Tally]:
    for measure in MEASURES.values():
        sums = {"amount": Sum(measure.summed)} if measure.summed else {}
        for figures in measure.rows(workspace, day).values("key").annotate(count=Count("*"), **sums):
            yield Tally(workspace=workspace, day=day.first, measure=measure.slug, **figures)
