from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Query
from pydantic import Field

from autonomy import follow_ups
from autonomy.models import FollowUp
from autonomy.models.follow_ups import within_reach
from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, In, Moment, Out, named, passing
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.owned_admin import members_of
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from mail.models import Thread

router = Resource("Follow-ups")

Promise = Annotated[str, Field(min_length=1, max_length=1000)]
Due = Annotated[Moment, passing(within_reach)]


class FollowUpOut(Out):
    id: UUID
    thread_id: UUID
    promise: str
    owner_id: UUID
    due_at: datetime
    done_at: datetime | None
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[FollowUp]:
        return FollowUp.within(workspace)


class FollowUpFilters(Paging):
    thread_id: UUID = UNSET
    owner_id: UUID = UNSET
    open: bool = UNSET
    due_before: Moment = UNSET


class NewFollowUp(In):
    thread_id: UUID
    promise: Promise
    owner_id: UUID
    due_at: Due = Field(UNSET, description="By default the day that it names, or the next working day.")


class FollowUpChanges(In):
    promise: Promise = UNSET
    owner_id: UUID = UNSET
    due_at: Due = UNSET


@router.get("/follow-ups", response=page_of(FollowUpOut))
def list_follow_ups(request: MemberRequest, query: Query[FollowUpFilters]) -> Any:
    rows = FollowUpOut.rows(request.workspace)
    return query.page(rows, "thread_id", "owner_id", open="done_at__isnull", due_before="due_at__lt")


@router.post("/follow-ups", response={201: FollowUpOut})
def add_follow_up(request: MemberRequest, new: NewFollowUp) -> FollowUp:
    """If the thread has an open one with the same promise, that one is given back unchanged."""
    thread = named(Thread.within(request.workspace), new.thread_id, "thread_id")
    owner = named(members_of(request), new.owner_id, "owner_id")
    return follow_ups.add(thread.merged_into or thread, new.promise, owner=owner, due_at=new.due_at)


@router.get("/follow-ups/{uuid:id}", response=FollowUpOut)
def read_follow_up(request: MemberRequest, id: UUID) -> Any:
    return FollowUpOut.load(request.workspace, id)


@router.patch("/follow-ups/{uuid:id}", response=FollowUpOut)
def change_follow_up(request: MemberRequest, id: UUID, changes: FollowUpChanges) -> FollowUp:
    follow_up = owned_or_404(request, FollowUp, id)
    if changes.owner_id:
        named(members_of(request), changes.owner_id, "owner_id")
    if changes.due_at and changes.due_at != follow_up.due_at:  # Put off, it will fall due again.
        FollowUp.objects.filter(pk=id).update(drafted=False)
    return changes.saved_on(follow_up)


@router.post("/follow-ups/{uuid:id}/finish", response=FollowUpOut)
def finish_follow_up(request: MemberRequest, id: UUID) -> FollowUp:
    follow_ups.finish(follow_up := owned_or_404(request, FollowUp, id), by=request.user)
    return follow_up
