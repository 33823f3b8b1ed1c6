"""What `data_query` can read: for each kind of record, its date, its fields and its columns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.db.models.functions import Now

from autonomy.gates import Code
from autonomy.models import Decision, Draft, FollowUp, Outgoing, Revision
from connect_site.ai.models import Usage
from connect_site.workspaces.models import Workspace
from knowledge.models import Disagreement, Gap, Source
from mail.models import Call, Contact, Message, Restriction, Thread


@dataclass(frozen=True)
class Dataset:
    noun: str
    about: str
    rows: Callable[[Workspace], QuerySet[Any]]
    dated_by: str
    page: str  # The URL name of its list, and any query.
    fields: dict[str, str]  # What can be filtered and grouped by, and the path to it.
    columns: dict[str, str]
    searched: tuple[str, ...] = ()  # Where `words` looks. Mail has an index of its own.
    related: tuple[str, ...] = ()
    sums: dict[str, str] = field(default_factory=dict)
    for_managers: bool = False


def _in_thread(path: str = "thread__") -> dict[str, str]:
    names = ("mailbox", "contact", "channel", "priority", "stage", "owner")
    own = {"thread": f"{path}id", "lead": f"{path}contact__lead", "tag": f"{path}tags"}
    return {name: path + name for name in names} | own


def _flag(condition: Any) -> Case:
    return Case(When(condition, then=True), default=False)


def _threads(workspace: Workspace) -> QuerySet[Any]:
    escalations = Draft.objects.filter(thread=OuterRef("pk"), code=Code.ESCALATED)
    rows = Thread.within(workspace).filter(merged_into=None)
    return rows.alias(escalated=Exists(escalations), snoozed=_flag(Q(snoozed_until__isnull=False)))


def _messages(workspace: Workspace) -> QuerySet[Any]:
    direction = Case(When(ours=True, then=Value("sent")), default=Value("received"))
    automatic = Exists(Outgoing.objects.filter(mail=OuterRef("pk"), by=None))
    rows = Message.within(workspace).defer("words")
    return rows.annotate(direction=direction).alias(automatic=automatic, sent_by=F("outgoing__by"))


def _drafts(workspace: Workspace) -> QuerySet[Any]:
    return (
        Draft.within(workspace)
        .filter(purpose__in=[Draft.Purpose.REPLY, Draft.Purpose.FOLLOW_UP])
        .alias(
            escalated=_flag(Q(code=Code.ESCALATED)),
            was_held=_flag(~Q(code="")),
            edited=Exists(Revision.objects.filter(draft=OuterRef("pk"), number__gt=1)),
            automatic=Exists(Outgoing.objects.filter(draft=OuterRef("pk"), by=None, status="sent")),
        )
    )


def _contacts(workspace: Workspace) -> QuerySet[Any]:
    entries = Restriction.within(workspace).filter(address=OuterRef("address"))
    return Contact.within(workspace).alias(restricted=Exists(entries))


def _follow_ups(workspace: Workspace) -> QuerySet[Any]:
    status = Case(When(done_at=None, then=Value("open")), default=Value("done"))
    overdue = _flag(Q(done_at=None, due_at__lte=Now()))
    return FollowUp.within(workspace).annotate(status=status).alias(is_overdue=overdue)


def _gaps(workspace: Workspace) -> QuerySet[Any]:
    status = Case(When(answer=None, then=Value("open")), default=Value("answered"))
    askings = Gap.objects.filter(pk=OuterRef("pk")).annotate(times=Count("askings")).values("times")
    return Gap.within(workspace).defer("embedding").annotate(status=status, times_asked=askings)


def _disagreements(workspace: Workspace) -> QuerySet[Any]:
    return Disagreement.within(workspace).filter(settled=False, first__retired=False, second__retired=False)


DATASETS = {
    "threads": Dataset(
        "thread", "dated by their latest mail; `state` is as it stands now", _threads, "since",
        "inbox?view=all",
        _in_thread("") | {"state": "state", "reason": "code", "automation": "automation",
                          "escalated": "escalated", "snoozed": "snoozed"},
        {"from": "contact", "subject": "subject", "state": "state", "reason": "reason", "owner": "owner",
         "priority": "get_priority_display"},
        related=("contact", "owner"),
    ),
    "messages": Dataset(
        "message", "received, dropped ones too, and sent", _messages, "received_at", "inbox?view=all",
        _in_thread() | {"mailbox": "mailbox", "state": "state", "reason": "code", "direction": "direction",
                        "automatic": "automatic", "by": "sent_by"},
        {"direction": "direction", "from": "sender", "name": "sender_name", "subject": "subject",
         "text": "text", "state": "state", "reason": "reason"},
        related=("thread__contact",),
    ),
    "drafts": Dataset(
        "draft", "count escalations and holds in a period here", _drafts, "created_at", "inbox?view=all",
        _in_thread() | {"status": "status", "reason": "code", "trigger": "trigger", "escalated": "escalated",
                        "was_held": "was_held", "edited": "edited", "automatic": "automatic"},
        {"to": "thread.contact", "subject": "thread.subject", "status": "status", "reason": "reason",
         "confidence": "confidence"},
        related=("thread__contact",),
    ),
    "decisions": Dataset(
        "decision", "the decision log", Decision.within, "created_at", "admin:autonomy_decision_changelist",
        _in_thread() | {"outcome": "outcome", "reason": "code", "by": "by"},
        {"outcome": "outcome", "code": "code", "by": "by", "subject": "thread.subject"},
        related=("thread__contact", "by"), for_managers=True,
    ),
    "contacts": Dataset(
        "contact", "dated by when they were added", _contacts, "created_at", "admin:mail_contact_changelist",
        {"contact": "id", "lead": "lead", "restricted": "restricted"},
        {"name": "name", "address": "address", "lead": "get_lead_display"},
        searched=("name", "address"),
    ),
    "follow_ups": Dataset(
        "follow-up", "promises, dated by when they are due", _follow_ups, "due_at",
        "admin:autonomy_followup_changelist",
        _in_thread() | {"owner": "owner", "status": "status", "overdue": "is_overdue"},
        {"promise": "promise", "to": "thread.contact", "owner": "owner", "status": "status",
         "overdue": "overdue"},
        searched=("promise",), related=("thread__contact", "owner"),
    ),
    "calls": Dataset(
        "call", "notes of phone calls", Call.within, "created_at", "admin:mail_call_changelist",
        {"contact": "contact", "lead": "contact__lead", "by": "by"},
        {"with": "contact", "notes": "notes", "by": "by"},
        searched=("notes",), related=("contact", "by"),
    ),
    "gaps": Dataset(
        "gap", "questions that knowledge could not answer", _gaps, "created_at",
        "admin:knowledge_gap_changelist",
        {"status": "status"},
        {"question": "question", "times_asked": "times_asked", "status": "status"},
        searched=("question",),
    ),
    "usage": Dataset(
        "model call", "calls to the chat model, with their cost", Usage.within, "created_at",
        "admin:ai_usage_changelist",
        {"purpose": "purpose", "model": "model"},
        {"purpose": "purpose", "model": "model", "cost": "cost", "error": "error"},
        sums={"cost": "cost", "tokens_in": "input_tokens", "tokens_out": "output_tokens"}, for_managers=True,
    ),
    "restrictions": Dataset(
        "do-not-contact entry", "the do-not-contact list", Restriction.within, "created_at",
        "admin:mail_restriction_changelist",
        {"status": "kind"},
        {"address": "address", "kind": "get_kind_display", "reason": "reason"},
        searched=("address", "reason"),
    ),
    "sources": Dataset(
        "Source", "the documents in knowledge", lambda workspace: Source.within(workspace).defer("text"),
        "created_at", "admin:knowledge_source_changelist",
        {"internal": "internal"},
        {"title": "title", "internal": "internal"},
        searched=("title",),
    ),
    "disagreements": Dataset(
        "disagreement", "Facts that disagree, unsettled", _disagreements, "created_at",
        "admin:knowledge_disagreement_changelist", {}, {"about": "first.heading"},
        related=("first", "second"),
    ),
}  # fmt: skip
