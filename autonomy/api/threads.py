from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import OuterRef, QuerySet, Subquery
from ninja import Query
from ninja.errors import HttpError
from pydantic import Field

from autonomy import handling
from autonomy.models import Draft
from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, In, Out, named, one_of
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.owned_admin import members_of
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from mail import threads
from mail.models import Message, Thread
from mail.search import LONGEST_QUERY, matching_threads
from mail.terms import Automation, Channel, Priority, Stage, State

router = Resource("Threads")

PriorityName = Annotated[str, one_of(name.lower() for name in Priority.names)]
StageName = Annotated[str, one_of(Stage)]
AutomationName = Annotated[str, one_of(Automation)]
AS_READ = "The thread's `last_message_id` as you read it. If there is a newer one, nothing is done."


class ThreadOut(Out):
    id: UUID
    mailbox_id: UUID
    contact_id: UUID
    channel: Annotated[str, one_of(Channel)]
    subject: str
    state: Annotated[str, one_of(State)] | None = Field(description="The most pressing of its messages'.")
    code: str
    reason: str
    stage: StageName
    priority: PriorityName
    automation: AutomationName
    owner_id: UUID | None
    tags: list[str]
    snoozed_until: datetime | None
    held_draft_id: UUID | None
    last_message_id: UUID | None = Field(description="Forwards and “we have your mail” notes do not count.")
    merged_into_id: UUID | None
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Thread]:
        held = Draft.objects.filter(thread=OuterRef("pk"), status=Draft.Status.HELD)
        return Thread.within(workspace).annotate(
            held_draft_id=Subquery(held.values("pk")), last_message_id=Subquery(_last_message(OuterRef("pk")))
        )

    @staticmethod
    def resolve_state(thread: Thread) -> str | None:
        return thread.state or None

    @staticmethod
    def resolve_priority(thread: Thread) -> str:
        return Priority(thread.priority).name.lower()


class ThreadFilters(Paging):
    state: Annotated[str, one_of(State)] = UNSET
    code: str = Field(UNSET, description="Why it is held, such as `escalated`.")
    stage: StageName = UNSET
    priority: PriorityName = UNSET
    owner_id: UUID = UNSET
    mailbox_id: UUID = UNSET
    contact_id: UUID = UNSET
    tag: str = UNSET
    search: str = Field(UNSET, max_length=LONGEST_QUERY, description="As in the inbox's search box.")


class ThreadChanges(In):
    owner_id: UUID | None = Field(UNSET, description="A member, or null for nobody.")
    stage: StageName = Field(
        UNSET, description="`resolved` and `spam` discard a held draft, and need `last_message_id`."
    )
    priority: PriorityName = UNSET
    automation: AutomationName = UNSET
    tags: list[str] = Field(
        UNSET, max_length=handling.MOST_TAGS, description="In place of those that it has."
    )
    last_message_id: UUID | None = Field(UNSET, description=AS_READ)


@router.get("/threads", response=page_of(ThreadOut))
def list_threads(request: MemberRequest, query: Query[ThreadFilters]) -> Any:
    """Without those that were merged into another."""
    rows = ThreadOut.rows(request.workspace).filter(merged_into=None)
    if query.priority:
        rows = rows.filter(priority=Priority[query.priority.upper()])
    if query.tag:
        rows = rows.filter(tags__contains=[query.tag.lower()])
    if query.search:
        rows = matching_threads(request.workspace, rows, query.search)
    return query.page(rows, "state", "code", "stage", "owner_id", "mailbox_id", "contact_id")


@router.get("/threads/{uuid:id}", response=ThreadOut)
def read_thread(request: MemberRequest, id: UUID) -> Any:
    return ThreadOut.load(request.workspace, id)


@router.patch("/threads/{uuid:id}", response=ThreadOut)
def change_thread(request: MemberRequest, id: UUID, changes: ThreadChanges) -> Thread:
    thread, given, by = locked_thread(request, id), changes.model_fields_set, request.user
    if "last_message_id" in given:
        require_read(thread, changes.last_message_id)
    elif changes.stage in (Stage.RESOLVED, Stage.SPAM):
        raise ValidationError({"last_message_id": "Give it to close a thread, so that no mail goes unread."})
    if "owner_id" in given:
        owner = named(members_of(request), changes.owner_id, "owner_id") if changes.owner_id else None
        handling.assign(thread, owner, by=by)
    if changes.priority:
        handling.set_priority(thread, Priority[changes.priority.upper()], by=by)
    if changes.automation:
        handling.set_automation(thread, changes.automation, by=by)
    if "tags" in given:
        handling.set_tags(thread, changes.tags, by=by)
    if changes.stage:
        handling.set_stage(thread, changes.stage, by=by)
    return thread


def locked_thread(request: MemberRequest, id: UUID) -> Thread:
    """As in the inbox, a change to a thread that was merged goes to the one that remains."""
    thread = threads.lock(owned_or_404(request, Thread, id))
    return threads.lock(thread.merged_into) if thread.merged_into else thread


def require_read(thread: Thread, last_message_id: UUID | None) -> None:
    """The caller holds the thread's lock."""
    if _last_message(thread).first() != last_message_id:
        raise HttpError(409, "That is not this thread's last message. Read the thread again.")


def _last_message(thread: Thread | OuterRef) -> Any:
    newest_first = Message.objects.filter(thread=thread, aside=False).order_by("-created_at", "-pk")
    return newest_first.values_list("pk", flat=True)[:1]
