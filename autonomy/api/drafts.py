from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.core.exceptions import ValidationError
from django.db.models import Case, Exists, F, OuterRef, Prefetch, QuerySet, Value, When
from ninja import Query, Schema
from ninja.errors import HttpError
from pydantic import Field, StrictInt

from autonomy import drafts
from autonomy.api.threads import AS_READ, locked_thread, require_read
from autonomy.inbox.forms.mails import MOST_CC, Reply
from autonomy.models import Citation, Draft, DraftFile, Outgoing, Revision
from autonomy.terms import Verdict
from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, Actor, In, Out, one_of
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from mail import threads

router = Resource("Drafts")

Status = Annotated[str, one_of([*Draft.Status, Outgoing.Status.UNCERTAIN])]
Text = Annotated[str, Field(min_length=1, max_length=drafts.LONGEST_DRAFT)]
Addresses = Annotated[list[str], Field(max_length=MOST_CC, examples=[[]])]


class CitationOut(Schema):
    """All is null once the Fact's Source has been deleted."""

    fact_id: UUID | None
    source_id: UUID | None
    version: int | None = Field(validation_alias="number")
    text: str | None = Field(description="What the Fact said when it was cited.")


class SentenceOut(Schema):
    text: str
    verdict: Annotated[str, one_of(Verdict)]
    why: str
    promise: bool
    citations: list[CitationOut]


class HoldOut(Schema):
    code: str
    reason: str
    detail: str


class GateOut(Schema):
    number: str
    title: str
    hold: HoldOut | None = Field(description="Null if it passed.")


class DraftOut(Out):
    id: UUID
    thread_id: UUID
    purpose: Annotated[str, one_of(Draft.Purpose)]
    status: Status = Field(
        validation_alias="fate", description="`released` is in the outbox. `uncertain` may have arrived."
    )
    code: str = Field(description="Why it is or was held.")
    reason: str
    writer: str = Field(description="Empty unless Connect drafted it.")
    confidence: int | None = Field(description="In per cent.")
    to: str = Field(validation_alias="recipients.0")
    cc: list[str]
    revision: int = Field(validation_alias="newest.0.number", description="It counts changes to the text.")
    text: str = Field(validation_alias="newest.0.text")
    edited_by: Actor | None = Field(validation_alias="newest.0.by")
    sentences: list[SentenceOut] = Field(validation_alias="newest.0.sentences")
    file_names: list[str]
    gates: list[GateOut] = Field(description="What each made of the text as Connect drafted it.")
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Draft]:
        citations = Citation.objects.order_by("created_at").annotate(
            fact_id=F("version__fact"),
            source_id=F("version__fact__source"),
            number=F("version__number"),
            text=F("version__text"),
        )
        revisions = Revision.objects.select_related("by").order_by("-number")
        traced = revisions.prefetch_related(Prefetch("sentences__citations", citations))
        files = DraftFile.objects.filter(draft=OuterRef("pk")).order_by("created_at").values("name")
        rows = Draft.within(workspace).select_related("thread__contact")
        uncertain = Outgoing.objects.filter(draft=OuterRef("pk"), status=Outgoing.Status.UNCERTAIN)
        fate = Case(When(Exists(uncertain), then=Value(Outgoing.Status.UNCERTAIN.value)), default=F("status"))
        return rows.annotate(fate=fate, file_names=ArraySubquery(files)).prefetch_related(
            Prefetch("revisions", traced[:1], to_attr="newest")
        )


class DraftFilters(Paging):
    thread_id: UUID = UNSET
    status: Status = UNSET


class AsRead(In):
    revision: StrictInt = Field(ge=1, description="As you read it. If there is a newer one, nothing is done.")


class DraftChanges(AsRead):
    text: Text = UNSET
    cc: Addresses = UNSET


class NewReply(In):
    last_message_id: UUID | None = Field(description=AS_READ)
    text: Text
    cc: Addresses = []


@router.get("/drafts", response=page_of(DraftOut))
def list_drafts(request: MemberRequest, query: Query[DraftFilters]) -> Any:
    rows = DraftOut.rows(request.workspace)
    stored = Draft.Status.FAILED if query.status == Outgoing.Status.UNCERTAIN else query.status
    return query.page(rows.filter(status=stored) if stored else rows, "thread_id", status="fate")


@router.get("/drafts/{uuid:id}", response=DraftOut)
def read_draft(request: MemberRequest, id: UUID) -> Any:
    return DraftOut.load(request.workspace, id)


@router.patch("/drafts/{uuid:id}", response=DraftOut)
def edit_draft(request: MemberRequest, id: UUID, changes: DraftChanges) -> Draft:
    """Traces the new text, and takes the thread over from the agent, as an edit in the inbox does."""
    draft = owned_or_404(request, Draft, id)
    read = _as_read(draft, changes.revision)
    cc = None if changes.cc is None else _addresses(changes.cc)
    drafts.edit(draft, changes.text or read.text, by=request.user, cc=cc)
    return draft


@router.post("/drafts/{uuid:id}/send", response=DraftOut)
def send_draft(request: MemberRequest, id: UUID, read: AsRead) -> Draft:
    """Puts a held draft in the outbox, whichever gate held it. It leaves ten seconds later."""
    draft = owned_or_404(request, Draft, id)
    drafts.release(draft, by=request.user, revision=_as_read(draft, read.revision))
    return draft


@router.post("/drafts/{uuid:id}/discard", response=DraftOut)
def discard_draft(request: MemberRequest, id: UUID, read: AsRead) -> Draft:
    draft = owned_or_404(request, Draft, id)
    _as_read(draft, read.revision)
    drafts.discard(draft, by=request.user)
    return draft


@router.post("/threads/{uuid:id}/replies", response={201: DraftOut}, tags=["Threads"])
def reply_to_thread(request: MemberRequest, id: UUID, new: NewReply) -> Draft:
    """Sends your own text, in place of any draft that Connect holds. It leaves ten seconds later."""
    thread, cc = locked_thread(request, id), _addresses(new.cc)
    require_read(thread, new.last_message_id)
    held = thread.drafts.filter(status=Draft.Status.HELD).first()
    if held and (held.purpose != Draft.Purpose.REPLY or held.latest().by or held.cc or held.files.exists()):
        raise HttpError(409, "This would overwrite a draft in hand. Edit, send or discard that one.")
    draft = drafts.begin(thread, by=request.user)
    revision = drafts.edit(draft, new.text, by=request.user, cc=cc)
    drafts.release(draft, by=request.user, revision=revision)
    return draft


def _as_read(draft: Draft, number: int) -> Revision:
    """Stricter than the inbox, which trusts a person's own edits: many programs may share one key."""
    threads.lock(draft.thread)
    latest = draft.latest()
    if latest.number != number:
        raise HttpError(409, f"This draft is at revision {latest.number}. Read it again.")
    return latest


def _addresses(cc: list[str]) -> list[str]:
    form = Reply({"cc": ", ".join(cc)})
    if not form.is_valid():
        raise ValidationError({"cc": form.errors.as_data()["cc"][0].messages[0].removeprefix("Cc: ")})
    return form.cleaned_data["cc"]
