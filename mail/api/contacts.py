from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Query
from pydantic import Field, StringConstraints

from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, In, Out, one_of
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from mail.models import Contact
from mail.terms import Lead

router = Resource("Contacts")

LeadStatus = Annotated[str, one_of(Lead)]


class ContactOut(Out):
    id: UUID
    address: str
    name: str
    lead: LeadStatus
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Contact]:
        return Contact.within(workspace)


class ContactFilters(Paging):
    address: Annotated[str, StringConstraints(to_lower=True)] = UNSET
    lead: LeadStatus = UNSET


class ContactChanges(In):
    name: str = Field(UNSET, max_length=200)
    lead: LeadStatus = UNSET


class NewContact(ContactChanges):
    address: str = Field(max_length=254, examples=["ana@example.com"])


@router.get("/contacts", response=page_of(ContactOut))
def list_contacts(request: MemberRequest, query: Query[ContactFilters]) -> Any:
    return query.page(ContactOut.rows(request.workspace), "address", "lead")


@router.post("/contacts", response={201: ContactOut})
def add_contact(request: MemberRequest, new: NewContact) -> Contact:
    return new.saved_on(Contact(workspace=request.workspace))


@router.get("/contacts/{uuid:id}", response=ContactOut)
def read_contact(request: MemberRequest, id: UUID) -> Any:
    return ContactOut.load(request.workspace, id)


@router.patch("/contacts/{uuid:id}", response=ContactOut)
def change_contact(request: MemberRequest, id: UUID, changes: ContactChanges) -> Contact:
    """The address cannot change, since one customer's replies would then go to another."""
    return changes.saved_on(owned_or_404(request, Contact, id))
