"""The inbox's views, with their search and filters. Between them they show every message."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Q, QuerySet, Subquery
from django.db.models.functions import Now

from autonomy.gates import Code
from autonomy.models import FollowUp
from connect_site.workspaces.owned_admin import members_of
from connect_site.workspaces.pages import Form
from connect_site.workspaces.scoping import MemberRequest
from mail import search
from mail.models import Mailbox, Message, Thread, threads
from mail.terms import Stage, State

MOST_COUNTED = 99
URGENT_FIRST = ("priority", "since", "created_at")
NEWEST_FIRST = ("-since", "-created_at")


@dataclass(frozen=True)
class View:
    slug: str
    title: str
    empty: str
    where: Callable[[MemberRequest], Q]
    order: tuple[str, ...] = URGENT_FIRST
    counted: bool = True
    minor: bool = False  # Its tab is under "More".

    def rows(self, request: MemberRequest) -> QuerySet[Any]:
        if self is FILTERED:
            return Message.within(request.workspace).filter(self.where(request)).order_by(*self.order)
        rows = Thread.within(request.workspace).filter(self.where(request), merged_into=None)
        return rows.order_by(*self.order)

    def count(self, request: MemberRequest) -> str:
        if not self.counted:
            return ""
        count = self.rows(request).order_by().values("pk")[: MOST_COUNTED + 1].count()
        return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count or "")


def _follow_ups_due(request: MemberRequest) -> Q:
    due = FollowUp.within(request.workspace).filter(done_at=None, due_at__lte=Now())
    # Through an array, or with some hundreds due Postgres reads every thread instead of looking these up.
    return Q(pk__in=Subquery(due.values("thread"), template="(SELECT unnest(ARRAY(%(subquery)s)))"))


HELD = View("held", "Held", "Nothing is waiting for a person.", lambda _: threads.HELD)
FILTERED = View(
    "filtered",
    "Filtered",
    "No mail has been dropped.",
    lambda _: Q(state=State.DROPPED),
    ("-received_at", "-created_at"),
    counted=False,
)
ALL = View(
    "all", "All", "No mail yet. A manager connects a mailbox.", lambda _: Q(), NEWEST_FIRST, counted=False
)
VIEWS = (
    HELD,
    View(
        "escalated",
        "Escalated",
        "Nothing is escalated.",
        lambda _: threads.HELD & Q(code=Code.ESCALATED.value),
    ),
    View(
        "mine",
        "Mine",
        "Nothing is assigned to you.",
        lambda request: threads.UNFINISHED & Q(owner=request.user),
    ),
    View("due", "Follow-ups due", "No follow-up is due.", _follow_ups_due),
    View("failed", "Failed", "Nothing has failed.", lambda _: threads.FAILED),
    View(
        "automatic",
        "Sent automatically",
        "No reply has left by itself yet. A manager turns that on under Auto-send policy.",
        lambda _: Q(state=State.ANSWERED_AUTOMATICALLY),
        NEWEST_FIRST,
        counted=False,
    ),
    FILTERED,
    ALL,
    View(
        "working",
        "In progress",
        "Connect has nothing in hand.",
        lambda _: Q(state=State.WAITING),
        ("since",),
        minor=True,
    ),
    View(
        "snoozed",
        "Snoozed",
        "Nothing is snoozed.",
        lambda _: Q(snoozed_until__isnull=False),
        ("snoozed_until",),
        minor=True,
    ),
    View(
        "spam", "Spam", "Nothing is marked as spam.", lambda _: Q(stage=Stage.SPAM), NEWEST_FIRST, False, True
    ),
)


class Listing(Form):
    """The list that a request asks for. A filter that makes no sense matches nothing."""

    q = forms.CharField(label="Search", required=False, max_length=search.LONGEST_QUERY)
    reason = forms.ChoiceField(
        required=False, choices=[("", "Any reason"), *Code.choices, ("blocked", "Blocked")]
    )
    mailbox = forms.ModelChoiceField(Mailbox.objects.none(), required=False, empty_label="Any mailbox")
    owner = forms.ChoiceField(required=False)
    page = forms.IntegerField(required=False, min_value=1, max_value=100_000)

    def __init__(self, request: MemberRequest) -> None:
        super().__init__(request.GET, auto_id="list-%s")
        self.request = request
        slug = request.GET.get("view") or (ALL if request.GET.get("q") else HELD).slug
        self.view = next((view for view in VIEWS if view.slug == slug), HELD)
        fields: Any = self.fields
        fields["mailbox"].queryset = Mailbox.within(request.workspace).only("address").order_by("address")
        self.members = [(str(user.pk), str(user)) for user in members_of(request)]
        fields["owner"].choices = [("", "Any owner"), ("nobody", "Nobody"), *self.members]

    def rows(self) -> QuerySet[Any]:
        rows = self.view.rows(self.request)
        if not self.is_valid():
            return rows.none()
        asked = self.cleaned_data
        if asked["mailbox"]:
            rows = rows.filter(mailbox=asked["mailbox"])
        if self.view is FILTERED:
            rows = search.matching_messages(rows, asked["q"]) if asked["q"] else rows
            return rows.defer("text", "words")
        if asked["reason"]:
            rows = rows.filter(code=asked["reason"])
        if asked["owner"]:
            rows = rows.filter(owner=None if asked["owner"] == "nobody" else asked["owner"])
        return search.matching_threads(self.request.workspace, rows, asked["q"]).select_related(
            "contact", "owner"
        )

    @property
    def narrowed(self) -> bool:
        return any(self.data.get(name) for name in ("reason", "mailbox", "owner"))
