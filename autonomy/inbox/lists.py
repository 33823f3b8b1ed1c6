"""The inbox's views. Between them they show every message."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from autonomy.gates import Code
from connect_site.workspaces.models import Workspace
from mail.models import Message, Thread
from mail.terms import State

MOST_COUNTED = 99
URGENT_FIRST = ("priority", "since")
NEWEST_FIRST = ("-since",)


@dataclass(frozen=True)
class View:
    slug: str
    title: str
    empty: str
    where: Q
    order: tuple[str, ...] = URGENT_FIRST
    counted: bool = True

    def rows(self, workspace: Workspace) -> QuerySet[Thread] | QuerySet[Message]:
        if self is FILTERED:
            return Message.within(workspace).filter(self.where).order_by(*self.order)
        return Thread.within(workspace).filter(self.where).select_related("contact").order_by(*self.order)

    def count(self, workspace: Workspace) -> str:
        count = self.rows(workspace).order_by()[: MOST_COUNTED + 1].count() if self.counted else 0
        return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count or "")


HELD = View("held", "Held", "Nothing is waiting for a person.", Q(state__in=[State.HELD, State.BLOCKED]))
FILTERED = View(
    "filtered",
    "Filtered",
    "No mail has been dropped.",
    Q(state=State.DROPPED),
    ("-received_at",),
    counted=False,
)
VIEWS = (
    HELD,
    View("escalated", "Escalated", "Nothing is escalated.", Q(state=State.HELD, code=Code.ESCALATED)),
    View("failed", "Failed", "Nothing has failed.", Q(state__in=[State.FAILED, State.UNCERTAIN])),
    View("waiting", "In progress", "Connect has nothing in hand.", Q(state=State.WAITING)),
    View(
        "automatic",
        "Sent automatically",
        "No reply has left by itself yet. A manager turns that on under Auto-send policy.",
        Q(state=State.ANSWERED_AUTOMATICALLY),
        NEWEST_FIRST,
        counted=False,
    ),
    FILTERED,
    View(
        "all", "All", "No mail yet. A manager connects a mailbox under Mailboxes.", Q(), NEWEST_FIRST, False
    ),
)


def view_named(slug: str | None) -> View:
    return next((view for view in VIEWS if view.slug == slug), HELD)
