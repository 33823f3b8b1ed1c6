"""What the dashboard counts. A figure and the list behind it both come from one definition here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db.models import Case, CharField, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Cast

from assistant.dashboard.periods import Period
from autonomy.gates import Code
from autonomy.models import Draft, Outgoing, Revision
from connect_site.ai.models import Usage
from connect_site.workspaces.models import Role, Workspace
from knowledge.models import Asking
from mail.models import Message
from mail.terms import State

ANSWERED = (State.ANSWERED_AUTOMATICALLY, State.ANSWERED_BY_PERSON)
FATES = {
    "automatic": "Sent automatically",
    "person": "Answered by a person",
    "waiting": "Still waiting",
    "closed": "Closed without a reply",
    "dropped": "Dropped",
}
# A median cannot be added up from days, but counts by band can. Each key is its band's upper bound.
BANDS = (
    ("1 min", timedelta(minutes=1), "Within a minute"),
    ("5 min", timedelta(minutes=5), "1 to 5 minutes"),
    ("30 min", timedelta(minutes=30), "5 to 30 minutes"),
    ("1 hour", timedelta(hours=1), "30 to 60 minutes"),
    ("4 hours", timedelta(hours=4), "1 to 4 hours"),
    ("1 day", timedelta(days=1), "4 to 24 hours"),
    ("3 days", timedelta(days=3), "1 to 3 days"),
)
LONGER = "longer"


@dataclass(frozen=True)
class Measure:
    slug: str
    title: str
    about: str
    select: Callable[[Workspace], QuerySet[Any]]  # Gives each row the `key` that it is counted under.
    dated_by: str
    labels: Mapping[str, str] = field(default_factory=dict)
    summed: str = ""
    role: Role = Role.STAFF

    def rows(self, workspace: Workspace, period: Period) -> QuerySet[Any]:
        return self.select(workspace).filter(period.holds(self.dated_by))

    def label(self, key: str) -> str:
        return self.labels.get(key) or key.replace("_", " ").capitalize()


def _received(workspace: Workspace) -> QuerySet[Any]:
    fate = Case(
        When(state=State.ANSWERED_AUTOMATICALLY, then=Value("automatic")),
        When(state=State.ANSWERED_BY_PERSON, then=Value("person")),
        When(state__in=[State.NO_REPLY_NEEDED, State.DISCARDED], then=Value("closed")),
        When(state=State.DROPPED, then=Value("dropped")),
        default=Value("waiting"),
    )
    return Message.within(workspace).filter(ours=False).exclude(state=State.IMPORTED).annotate(key=fate)


def _first_answered(workspace: Workspace) -> QuerySet[Any]:
    arrived = OuterRef("received_at")
    before = Q(received_at__lt=arrived) | Q(received_at=arrived, pk__lt=OuterRef("pk"))
    earlier = Message.objects.filter(before, thread=OuterRef("thread"), state__in=ANSWERED)
    band = Case(*(When(wait__lte=most, then=Value(key)) for key, most, _ in BANDS), default=Value(LONGER))
    return (
        Message.within(workspace)
        .filter(~Exists(earlier), state__in=ANSWERED, reply__aside=False)
        .annotate(wait=F("reply__received_at") - F("received_at"))
        .annotate(key=band)
    )


def _connects_replies(workspace: Workspace) -> QuerySet[Draft]:
    return Draft.within(workspace).filter(purpose=Draft.Purpose.REPLY).exclude(writer="")


def _held(workspace: Workspace) -> QuerySet[Any]:
    return _connects_replies(workspace).exclude(code="").annotate(key=F("code"))


def _reviewed(workspace: Workspace) -> QuerySet[Any]:
    # By text, since an edit that was saved and then typed back is no edit.
    as_written = Revision.objects.filter(draft=OuterRef("pk"), number=1, text=OuterRef("sent_text"))
    return (
        _connects_replies(workspace)
        .filter(status=Draft.Status.SENT, outgoing__status=Outgoing.Status.SENT, outgoing__by__isnull=False)
        .alias(sent_text=F("outgoing__revision__text"))
        .annotate(key=Case(When(Exists(as_written), then=Value("unedited")), default=Value("edited")))
    )


def _askings(workspace: Workspace) -> QuerySet[Any]:
    return Asking.within(workspace).annotate(key=Cast("gap", CharField()))


def _calls(workspace: Workspace) -> QuerySet[Any]:
    return Usage.within(workspace).annotate(key=F("purpose"))


MAIL = Measure(
    "mail", "Mail received", "Mail by the day that it arrived, and what has become of it.", _received,
    "received_at", FATES,
)  # fmt: skip
FIRST_REPLIES = Measure(
    "first_replies",
    "Time to first reply",
    "From a thread's first answered mail to its answer. A “we have your mail” note is no answer.",
    _first_answered,
    "received_at",
    {key: label for key, _, label in BANDS} | {LONGER: "Over 3 days"},
)
HOLDS = Measure(
    "holds",
    "Held by reason",
    "Drafts that were held for a person, by the first gate that failed, even if they have since been sent.",
    _held,
    "created_at",
    dict(Code.choices),
)
EDITS = Measure(
    "edits",
    "Drafts that a person sent",
    "Connect's drafts that a person sent, and whether they changed the words first.",
    _reviewed,
    "created_at",
    {"edited": "Edited", "unedited": "Sent as written"},
)
GAPS = Measure(
    "gaps", "Top gaps", "Questions that your knowledge still cannot answer, by times asked.", _askings,
    "created_at",
)  # fmt: skip
SPEND = Measure(
    "spend",
    "AI spend",
    "Calls to a chat model, in the currency of the prices that are set under Chat model.",
    _calls,
    "created_at",
    summed="cost",
    role=Role.MANAGER,
)
MEASURES = {one.slug: one for one in (MAIL, FIRST_REPLIES, HOLDS, EDITS, GAPS, SPEND)}
