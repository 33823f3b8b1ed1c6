"""The routes that say whose key this is, and who works in its workspace."""

from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Field, Query, Schema

from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import Out, one_of
from connect_site.workspaces.models import Membership, Role, Workspace
from connect_site.workspaces.scoping import MemberRequest, has_role

router = Resource("Workspace")


class WorkspaceOut(Schema):
    id: UUID
    name: str
    time_zone: str


class KeyOut(Schema):
    id: UUID = Field(validation_alias="actor_id", description="As `by` shows it in other records.")
    name: str
    role: Annotated[str, one_of(Role)]
    workspace: WorkspaceOut


class MemberOut(Out):
    id: UUID = Field(validation_alias="user_id")
    name: str
    email: str | None = Field(description="Null for a staff key.")

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Membership]:
        return Membership.within(workspace).select_related("user")

    @staticmethod
    def resolve_name(member: Membership) -> str:
        return str(member)

    @staticmethod
    def resolve_email(member: Membership, context: Any) -> str | None:
        return member.user.email if has_role(context["request"], Role.MANAGER) else None


@router.get("/key", response=KeyOut)
def read_key(request: Any) -> Any:
    """The key that makes this request."""
    return request.auth


@router.get("/members", response=page_of(MemberOut))
def list_members(request: MemberRequest, query: Query[Paging]) -> Any:
    """Those who can own a thread or a follow-up."""
    return query.page(MemberOut.rows(request.workspace))
