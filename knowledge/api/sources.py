from datetime import date, datetime
from typing import Annotated, Any
from uuid import UUID

from django.db.models import Func, IntegerField, OuterRef, QuerySet, Subquery
from ninja import Query
from pydantic import Field

from connect_site.errors import Refused
from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, Out, one_of
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from knowledge import sources
from knowledge.api.use import UseChanges
from knowledge.models import Fact, Source

LONGEST_TEXT = 200_000  # The caller waits while it is embedded. A longer one goes in as a file.

router = Resource("Sources")

Kind = Annotated[str, one_of(Source.Kind)]
Title = Annotated[str, Field(min_length=1, max_length=sources.LONGEST_TITLE)]
Text = Annotated[str, Field(min_length=1, max_length=LONGEST_TEXT)]


class SourceOut(Out):
    id: UUID
    kind: Kind
    title: str
    file_name: str
    url: str
    internal: bool
    prices_may_be_quoted: bool
    mailbox_ids: list[UUID] = Field(validation_alias="mailboxes")
    ends_on: date | None
    fact_count: int = Field(description="Of those in use.")
    left_out: str = Field(description="What its file holds that could not be read.")
    problem: str = Field(description="Why its last refresh failed.")
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Source]:
        live = Fact.within(workspace).filter(source=OuterRef("pk"), retired=False)
        counted = live.values_list(Func("source", function="COUNT", output_field=IntegerField()))
        return Source.within(workspace).annotate(fact_count=Subquery(counted))


class WholeSourceOut(SourceOut):
    text: str


class SourceFilters(Paging):
    kind: Kind = UNSET
    file_name: str = UNSET
    search: str = Field(UNSET, max_length=200, description="Part of the title.")


class NewSource(UseChanges):
    title: Title
    text: Text


class SourceChanges(UseChanges):
    title: Title = UNSET
    text: Text = UNSET


@router.get("/sources", response=page_of(SourceOut))
def list_sources(request: MemberRequest, query: Query[SourceFilters]) -> Any:
    rows = SourceOut.rows(request.workspace).defer("text")
    return query.page(rows, "kind", "file_name", search="title__icontains")


@router.post("/sources", response={201: WholeSourceOut})
def add_source(request: MemberRequest, new: NewSource) -> Source:
    """Answers once its Facts are in use. For a file, see Imports."""
    return sources.add_text(request.workspace, new.title, new.text, **new.use(request, Source()))


@router.get("/sources/{uuid:id}", response=WholeSourceOut)
def read_source(request: MemberRequest, id: UUID) -> Any:
    return WholeSourceOut.load(request.workspace, id)


@router.patch("/sources/{uuid:id}", response=WholeSourceOut)
def change_source(request: MemberRequest, id: UUID, changes: SourceChanges) -> Source:
    """A new text or title derives its Facts again. Corrections to them are kept."""
    source = owned_or_404(request, Source, id)
    use = changes.use(request, source)
    if source.kind == Source.Kind.PAGE and (changes.title or changes.text):
        raise Refused("This Source is a web page, so its next refresh would undo a new title or text.")
    if changes.text:
        sources.revise(source, title=changes.title or source.title, text=changes.text, **use)
    elif changes.title:
        sources.save(source, " ".join(changes.title.split()), source.text, **use)
    else:
        sources.set_use(source, **use)
    return source


@router.delete("/sources/{uuid:id}", response={204: None})
def delete_source(request: MemberRequest, id: UUID) -> None:
    """With its Facts and their corrections."""
    owned_or_404(request, Source, id).delete()
