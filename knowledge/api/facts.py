from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Query
from pydantic import Field

from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, In, Out, named
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from knowledge import facts
from knowledge.models import Fact, Source

router = Resource("Facts")


class FactOut(Out):
    id: UUID
    source_id: UUID
    heading: str
    text: str
    derived_text: str = Field(description="Before any correction. Empty if the Fact was added by itself.")
    version: int
    retired: bool
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Fact]:
        return Fact.within(workspace).only(*FactOut.model_fields)


class FactFilters(Paging):
    source_id: UUID = UNSET
    retired: bool = UNSET
    search: str = Field(UNSET, max_length=200, description="Part of the text.")


class FactChanges(In):
    text: str = Field(min_length=1, max_length=facts.LONGEST_FACT)


class NewFact(FactChanges):
    source_id: UUID


@router.get("/facts", response=page_of(FactOut))
def list_facts(request: MemberRequest, query: Query[FactFilters]) -> Any:
    return query.page(FactOut.rows(request.workspace), "source_id", "retired", search="text__icontains")


@router.post("/facts", response={201: FactOut})
def add_fact(request: MemberRequest, new: NewFact) -> Fact:
    source = named(Source.within(request.workspace).defer("text"), new.source_id, "source_id")
    return facts.add(source, new.text, by=request.user)


@router.get("/facts/{uuid:id}", response=FactOut)
def read_fact(request: MemberRequest, id: UUID) -> Any:
    return FactOut.load(request.workspace, id)


@router.patch("/facts/{uuid:id}", response=FactOut)
def correct_fact(request: MemberRequest, id: UUID, changes: FactChanges) -> Fact:
    """The correction survives a re-import of its Source."""
    return facts.correct(owned_or_404(request, Fact, id), changes.text, by=request.user)


@router.post("/facts/{uuid:id}/retire", response=FactOut)
def retire_fact(request: MemberRequest, id: UUID) -> Fact:
    facts.retire(fact := owned_or_404(request, Fact, id), by=request.user)
    return fact
