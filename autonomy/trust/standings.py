"""Works out from a writer's trials whether it has earned auto-send, and whether it has been stopped."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from autonomy.models import Policy, Standing, Trial
from autonomy.trust import rates
from connect_site.workspaces.models import Workspace
from mail.terms import Channel

EVERY_CHANNEL = [Channel.EMAIL.value, Channel.FORM.value]


def under(policy: Policy, writer: str) -> Standing:
    """The writer's standing under these settings, which need not be saved. It writes nothing."""
    standing = Standing.objects.filter(workspace=policy.workspace_id, writer=writer).first()
    if not standing:  # So it has no trials.
        return Standing(workspace_id=policy.workspace_id, writer=writer, budget=policy.error_budget)
    if not (_same_drafts(standing, policy) and standing.budget == policy.error_budget):
        _assess(standing, policy)
    return standing


@contextmanager
def changing(workspace: Workspace, writer: str) -> Iterator[tuple[Policy, Standing]]:
    """Wraps every change to a writer's trials, one at a time, and stores what they then come to."""
    with transaction.atomic():
        standing = Standing.objects.select_for_update().get_or_create(workspace=workspace, writer=writer)[0]
        policy = Policy.of(workspace)
        yield policy, standing
        _assess(standing, policy)
        standing.save()


@transaction.atomic
def follow(policy: Policy) -> None:
    """After the policy has been saved."""
    for standing in Standing.within(policy.workspace).select_for_update().order_by("writer"):
        _assess(standing, policy)
        standing.save()


def counted(standing: Standing, policy: Policy) -> QuerySet[Trial]:
    """The trials of the present count, at any confidence. While no channel is on, those of every channel."""
    trials = _all(standing).filter(counts=True, channel__in=policy.channels or EVERY_CHANNEL)
    return trials.filter(drafted_at__gt=standing.stopped_at) if standing.stopped_at else trials


def _assess(standing: Standing, policy: Policy) -> None:
    standing.stopped_at, standing.why_stopped = _last_stop(standing)
    trials = counted(standing, policy).filter(confidence__gte=policy.threshold)
    standing.errors, standing.reviews = _tally(trials)
    standing.earned_at = _earned_at(standing, policy, trials)
    standing.threshold, standing.channels = policy.threshold, policy.channels
    standing.budget = policy.error_budget
    standing.last_budget = policy.error_budget or standing.last_budget


def _earned_at(standing: Standing, policy: Policy, trials: QuerySet[Trial]) -> datetime | None:
    if not policy.error_budget or not policy.channels:
        return None
    budget = policy.error_budget / 100
    # What was earned holds for the same drafts and no smaller a budget. Anything else is tested afresh.
    if not _same_drafts(standing, policy) or policy.error_budget < (standing.budget or 0):
        standing.earned_at = None
    if standing.earned:
        if rates.is_under(*_tally(trials.filter(created_at__lte=standing.earned_at)), budget):
            return standing.earned_at
        standing.earned_at = None  # A review that it rested on has been undone.
    return timezone.now() if rates.is_under(standing.errors, standing.reviews, budget) else standing.earned_at


def _last_stop(standing: Standing) -> tuple[datetime | None, str]:
    """From the spot checks alone, so no setting can lift a stop, and an undo can."""
    rows = _all(standing).filter(checked_against__isnull=False).order_by("created_at")
    checks: list[Any] = list(
        rows.values_list("outcome", "checked_against", "created_at", "drafted_at", named=True)
    )
    when, why = None, ""
    while alarm := rates.first_alarm(
        (one.outcome in Trial.ERRORS, one.checked_against / 100) for one in checks
    ):
        run = checks[alarm.first : alarm.last + 1]
        when, errors = run[-1].created_at, sum(one.outcome in Trial.ERRORS for one in run)
        why = (
            f"Staff corrected or discarded {errors} of the last {len(run)} spot checks, "
            f"too many for an error budget of {run[-1].checked_against}%."
        )
        checks = [one for one in checks[alarm.last + 1 :] if one.drafted_at > when]
    return when, why


def _same_drafts(standing: Standing, policy: Policy) -> bool:
    return (standing.threshold, standing.channels) == (policy.threshold, policy.channels)


def _all(standing: Standing) -> QuerySet[Trial]:
    return Trial.objects.filter(workspace=standing.workspace_id, writer=standing.writer)


def _tally(trials: QuerySet[Trial]) -> tuple[int, int]:
    counts = trials.aggregate(errors=Count("pk", filter=Q(outcome__in=Trial.ERRORS)), reviews=Count("pk"))
    return counts["errors"], counts["reviews"]
