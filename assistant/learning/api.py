"""Files on their way to being Sources. An import is one upload, which may be a zip of many files."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet
from django.http import Http404
from ninja import File, Form, Query, UploadedFile
from ninja.errors import HttpError
from pydantic import Field

from assistant.learning import intake
from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import Out, one_of
from connect_site.workspaces.models import Role, Workspace
from connect_site.workspaces.scoping import MemberRequest, has_role
from knowledge import imports
from knowledge.api.use import UseChanges
from knowledge.models import Import
from knowledge.readers import LARGEST_FILE

router = Resource("Imports")


@dataclass(frozen=True)
class Batch:
    pk: UUID


class ImportOut(Out):
    id: UUID
    finished: bool
    files: int = Field(description="A zip counts as one until it has been opened.")
    done: int
    failed: int

    @classmethod
    def load(cls, workspace: Workspace, pk: UUID) -> Any:
        counts = (
            FileOut.rows(workspace)
            .filter(batch=pk)
            .aggregate(
                files=Count("pk"),
                done=Count("pk", filter=Q(state=Import.State.DONE)),
                failed=Count("pk", filter=Q(state=Import.State.FAILED)),
            )
        )
        return {"id": pk, "finished": counts["done"] + counts["failed"] == counts["files"], **counts}


class FileOut(Out):
    name: str
    state: Annotated[str, one_of(Import.State)]
    to_embed: int = Field(description="Its new Facts, once it has been read.")
    embedded: int
    outcome: str = Field(description="What changed, or why nothing did.")
    source_id: UUID | None
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Import]:
        return Import.within(workspace).defer("text", "restores")


class NewImport(UseChanges):
    may_replace: bool = Field(False, description="Replace the Source that came from a file of the same name.")


@router.post("/imports", response={202: ImportOut})
def upload_file(request: MemberRequest, new: Form[NewImport], file: File[UploadedFile]) -> Batch:
    """A file or a zip of up to 50 MB. It is read in the background, so ask for its progress."""
    name, batch = file.name or "", Batch(uuid4())
    if (file.size or 0) > LARGEST_FILE:
        raise HttpError(413, str(imports.too_large(name)))
    if new.may_replace and (off := [one for one in Import.USE if new.given().get(one) is False]):
        raise ValidationError({off[0]: "Replacing a Source turns nothing off. Change the Source itself."})
    intake.take(
        request.workspace,
        name,
        file.read(),
        by=request.user,
        batch=batch.pk,
        may_restore=has_role(request, Role.MANAGER),
        may_replace=new.may_replace,
        **new.use(request, Import()),
    )
    return batch


@router.get("/imports/{uuid:id}", response=ImportOut)
def read_import(request: MemberRequest, id: UUID) -> Any:
    _files(request, id)
    return ImportOut.load(request.workspace, id)


@router.get("/imports/{uuid:id}/files", response=page_of(FileOut))
def list_imported_files(request: MemberRequest, id: UUID, query: Query[Paging]) -> Any:
    return query.page(_files(request, id))


def _files(request: MemberRequest, batch: UUID) -> QuerySet[Import]:
    files = FileOut.rows(request.workspace).filter(batch=batch)
    if not files.exists():
        raise Http404
    return files
