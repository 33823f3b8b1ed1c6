from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Count, Q, QuerySet
from ninja import Query
from pydantic import Field

from connect_site.errors import Refused
from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, In, Out, Words
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from knowledge import gaps
from knowledge.models import Gap
from mail.terms import State

router = Resource("Gaps")


class GapOut(Out):
    id: UUID
    question: str
    customers_waiting: int
    source_id: UUID | None = Field(validation_alias="answer_id", description="Its answer. Null while open.")
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Gap]:
        still_held = Q(askings__message__state=State.HELD)
        waiting = Count("askings__message__thread__contact", filter=still_held, distinct=True)
        return Gap.within(workspace).defer("embedding").annotate(customers_waiting=waiting)


class GapFilters(Paging):
    open: bool = UNSET


class Answer(In):
    question: str = Field(min_length=1, max_length=500, description="With no personal details.")
    answer: Words = Field(description="In whole sentences. Customers will read these words.")


@router.get("/gaps", response=page_of(GapOut))
def list_gaps(request: MemberRequest, query: Query[GapFilters]) -> Any:
    return query.page(GapOut.rows(request.workspace), open="answer__isnull")


@router.get("/gaps/{uuid:id}", response=GapOut)
def read_gap(request: MemberRequest, id: UUID) -> Any:
    return GapOut.load(request.workspace, id)


@router.post("/gaps/{uuid:id}/answer", response=GapOut)
def answer_gap(request: MemberRequest, id: UUID, given: Answer) -> Gap:
    """The answer becomes a Source, and everybody who waits on it gets a new draft."""
    gaps.answer(gap := owned_or_404(request, Gap, id), given.question, given.answer, by=request.user)
    return gap


@router.delete("/gaps/{uuid:id}", response={204: None})
def dismiss_gap(request: MemberRequest, id: UUID) -> None:
    """Its drafts stay held, and it returns if somebody asks again."""
    gap = owned_or_404(request, Gap, id)
    if gap.answer_id:
        raise Refused("This gap has been answered. To take the answer back, delete its Source.")
    gap.delete()
