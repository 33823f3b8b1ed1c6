from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Query, Schema
from pydantic import Field

from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import Out
from connect_site.workspaces.models import Role, Workspace
from connect_site.workspaces.scoping import MemberRequest, has_role
from mail.models import Mailbox

router = Resource("Mailboxes")


class Health(Schema):
    agent_on: bool
    synced_at: datetime | None
    backlog: int = Field(description="Mails on the server that are not yet taken in.")
    last_error: str


class MailboxOut(Out):
    id: UUID
    address: str
    name: str
    connected: bool
    health: Health | None = Field(description="Null for a staff key.")
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Mailbox]:
        return Mailbox.within(workspace).defer("password", "client_secret")

    @staticmethod
    def resolve_health(mailbox: Mailbox, context: Any) -> Mailbox | None:
        return mailbox if has_role(context["request"], Role.MANAGER) else None


@router.get("/mailboxes", response=page_of(MailboxOut))
def list_mailboxes(request: MemberRequest, query: Query[Paging]) -> Any:
    return query.page(MailboxOut.rows(request.workspace))


@router.get("/mailboxes/{uuid:id}", response=MailboxOut)
def read_mailbox(request: MemberRequest, id: UUID) -> Any:
    return MailboxOut.load(request.workspace, id)
