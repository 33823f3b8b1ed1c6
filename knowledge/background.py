"""Long jobs, worked in short steps between which waiting mail goes first."""

import random
import time
from typing import Any, NamedTuple, Protocol
from uuid import UUID

from django.db.models import QuerySet

from connect_site.runtime.advisory import locked_if_free
from connect_site.runtime.tasks import wake
from knowledge import imports, reembedding
from knowledge.web import rounds
from mail.leases import mail_is_waiting

SLICE_SECONDS = 3  # Then the worker goes back to the queue, where replies may be waiting to be sent.


class Jobs(Protocol):
    def due(self) -> QuerySet[Any]:
        """The rows that have work to do, in the order in which to do it."""

    def step(self, row: Any, /) -> None:
        """Does a little and records it. It may be killed at any moment, so it counts its own attempts."""


class Lane(NamedTuple):
    """Jobs that take turns. A higher layer makes its own, with a task that calls `work_a_slice`."""

    task: str
    jobs: tuple[Jobs, ...]


JOBS: tuple[Jobs, ...] = (imports, *reembedding.JOBS, rounds)
KNOWLEDGE = Lane(imports.WORK, JOBS)


def work_a_slice(lane: Lane = KNOWLEDGE) -> None:
    """For a workspace picked at random, so that one's large import does not starve another's."""
    workspaces = list(_with_work(lane))
    random.shuffle(workspaces)
    if any(work_for(workspace, lane) for workspace in workspaces):
        wake(lane.task)


def work_for(workspace_id: UUID, lane: Lane = KNOWLEDGE, *, behind_mail: bool = True) -> bool:
    """Whether it did anything. One worker at a time serves a workspace, which leaves the rest for mail.

    The workspace's own mail stops it. Another's only cuts its slice to one step, or a flood would starve it.
    """
    until, worked = time.monotonic() + SLICE_SECONDS, False
    with locked_if_free(f"{lane.task} {workspace_id}") as ours:
        while ours and time.monotonic() < until:
            if behind_mail and (mail_is_waiting() if worked else mail_is_waiting(workspace=workspace_id)):
                break
            due = ((jobs, jobs.due().filter(workspace=workspace_id).first()) for jobs in lane.jobs)
            jobs, row = next((pair for pair in due if pair[1]), (None, None))
            if not jobs:
                break
            jobs.step(row)
            worked = True
    return worked


def sweep(lane: Lane = KNOWLEDGE) -> None:
    """Takes up again what gave way to mail, fell due, or lost its worker."""
    if lane is KNOWLEDGE:
        reembedding.announce()
    if _with_work(lane):
        wake(lane.task)


def _with_work(lane: Lane) -> set[UUID]:
    return {
        pk
        for jobs in lane.jobs
        for pk in jobs.due().order_by().values_list("workspace", flat=True).distinct()
    }
