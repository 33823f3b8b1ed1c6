"""Keeps each day's tallies, so that the dashboard reads days and not rows.

A day that has changed is counted again from its rows, never adjusted, so a tally cannot drift.
"""

from collections.abc import Iterator
from datetime import timedelta

from django.db import connection, transaction
from django.db.models import Count, Q, Sum
from django.utils import timezone

from assistant.dashboard.measures import MEASURES
from assistant.dashboard.periods import LENGTHS, Period
from assistant.models import StaleDay, Tally
from connect_site.workspaces.models import Workspace

SHOWN_FOR = timedelta(days=max(LENGTHS) + 1)
DAYS_AT_ONCE = 7  # The sweeps share a thread with the workers' heartbeat.


def sweep() -> None:
    shown = Workspace.objects.exclude(kind=Workspace.Kind.THROWAWAY)
    StaleDay.objects.filter(~Q(workspace__in=shown) | Q(at__lt=timezone.now() - SHOWN_FOR)).delete()
    for workspace in shown.filter(pk__in=StaleDay.objects.values("workspace")):
        catch_up(workspace)


def catch_up(workspace: Workspace) -> bool:
    """Counts the newest days that have changed, and says whether that was all of them."""
    changes = StaleDay.objects.filter(workspace=workspace, at__gte=timezone.now() - SHOWN_FOR)
    for _ in range(DAYS_AT_ONCE):
        if not (newest := changes.order_by("-at").values_list("at", flat=True).first()):
            return True
        day = timezone.localdate(newest, workspace.zone)
        recount(workspace, Period(day, day, workspace.zone))
        changes = changes.exclude(Period(day, day, workspace.zone).holds("at"))  # Or a busy day never ends.
    return not changes.exists()


@transaction.atomic
def recount(workspace: Workspace, day: Period) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"tallies {workspace.pk}"])
    # Changes go before the rows are read, so one that commits meanwhile stays for the next count. None goes
    # if somebody else has just counted this day, or if the time zone is no longer the one that we read.
    changes = StaleDay.objects.filter(day.holds("at"), workspace=workspace, workspace__time_zone=day.zone.key)
    if changes.delete()[0]:
        Tally.within(workspace).filter(measure__in=MEASURES, day=day.first).delete()
        Tally.objects.bulk_create(_counted(workspace, day))


def _counted(workspace: Workspace, day: Period) -> Iterator[Tally]:
    for measure in MEASURES.values():
        sums = {"amount": Sum(measure.summed)} if measure.summed else {}
        for figures in measure.rows(workspace, day).values("key").annotate(count=Count("*"), **sums):
            yield Tally(workspace=workspace, day=day.first, measure=measure.slug, **figures)
