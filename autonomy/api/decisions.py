from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Query
from pydantic import Field

from autonomy.models import Decision
from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, Actor, Out, one_of
from connect_site.workspaces.models import Role, Workspace
from connect_site.workspaces.scoping import MemberRequest

router = Resource("Decisions", Role.MANAGER)

Outcome = Annotated[str, one_of(Decision.Outcome)]


class DecisionOut(Out):
    id: UUID
    outcome: Outcome
    code: str
    confidence: int | None
    thread_id: UUID | None = Field(description="An entry outlives its thread and its draft.")
    draft_id: UUID | None
    by: Actor | None = Field(description="Null for Connect itself.")
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Decision]:
        return Decision.within(workspace).select_related("by")


class DecisionFilters(Paging):
    outcome: Outcome = UNSET
    thread_id: UUID = UNSET
    by_id: UUID = UNSET


@router.get("/decisions", response=page_of(DecisionOut))
def list_decisions(request: MemberRequest, query: Query[DecisionFilters]) -> Any:
    return query.page(DecisionOut.rows(request.workspace), "outcome", "thread_id", "by_id")


@router.get("/decisions/{uuid:id}", response=DecisionOut)
def read_decision(request: MemberRequest, id: UUID) -> Any:
    return DecisionOut.load(request.workspace, id)
