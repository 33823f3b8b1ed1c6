from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Query

from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, Actor, In, Out, Words, named
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from mail.models import Call, Contact

router = Resource("Calls")


class CallOut(Out):
    id: UUID
    contact_id: UUID
    notes: str
    by: Actor | None
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Call]:
        return Call.within(workspace).select_related("by")


class CallFilters(Paging):
    contact_id: UUID = UNSET


class CallChanges(In):
    notes: Words


class NewCall(CallChanges):
    contact_id: UUID


@router.get("/calls", response=page_of(CallOut))
def list_calls(request: MemberRequest, query: Query[CallFilters]) -> Any:
    return query.page(CallOut.rows(request.workspace), "contact_id")


@router.post("/calls", response={201: CallOut})
def log_call(request: MemberRequest, new: NewCall) -> Call:
    """A later draft that disagrees with the notes is held."""
    named(Contact.within(request.workspace), new.contact_id, "contact_id")
    return new.saved_on(Call(workspace=request.workspace, by=request.user))


@router.get("/calls/{uuid:id}", response=CallOut)
def read_call(request: MemberRequest, id: UUID) -> Any:
    return CallOut.load(request.workspace, id)


@router.patch("/calls/{uuid:id}", response=CallOut)
def change_call(request: MemberRequest, id: UUID, changes: CallChanges) -> Call:
    return changes.saved_on(owned_or_404(request, Call, id))


@router.delete("/calls/{uuid:id}", response={204: None})
def delete_call(request: MemberRequest, id: UUID) -> None:
    owned_or_404(request, Call, id).delete()
