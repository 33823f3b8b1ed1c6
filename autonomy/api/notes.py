from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from ninja import Query

from autonomy import handling
from autonomy.api.threads import locked_thread
from autonomy.models import Note
from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import Actor, In, Out, Words
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from mail.models import Thread

router = Resource("Threads")


class NoteOut(Out):
    id: UUID
    thread_id: UUID
    text: str
    is_guidance: bool
    by: Actor
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Note]:
        return Note.within(workspace).select_related("by")


class NewNote(In):
    text: Words


@router.get("/threads/{uuid:id}/notes", response=page_of(NoteOut))
def list_notes(request: MemberRequest, id: UUID, query: Query[Paging]) -> Any:
    return query.page(NoteOut.rows(request.workspace).filter(thread=owned_or_404(request, Thread, id)))


@router.post("/threads/{uuid:id}/notes", response={201: NoteOut})
def add_note(request: MemberRequest, id: UUID, new: NewNote) -> Note:
    """Only the team sees it. No writer does."""
    return handling.add_note(locked_thread(request, id), new.text, by=request.user)
