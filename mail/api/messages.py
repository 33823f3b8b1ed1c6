from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Prefetch, QuerySet
from django.db.models.functions import Length
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from ninja import File, Form, Query, Schema, UploadedFile
from ninja.errors import HttpError
from pydantic import Field

from connect_site.rest.admission import MEGABYTE
from connect_site.rest.openapi import DOWNLOAD
from connect_site.rest.paging import Paging, page_of
from connect_site.rest.resources import Resource
from connect_site.rest.shapes import UNSET, In, Out, named, one_of
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.scoping import MemberRequest, owned_or_404
from mail import storing
from mail.models import Attachment, Mailbox, Message, RawMail
from mail.terms import Dmarc, State
from mail.webforms import posting
from mail.webforms.fields import LONGEST_LINE, LONGEST_MESSAGE, PostForm

LARGEST_MAIL = 25 * MEGABYTE
AS_IN_A_FORM = {"email": "sender", "name": "sender_name", "subject": "subject", "message": "text"}

router = Resource("Messages")


class AttachmentOut(Schema):
    id: UUID
    name: str
    content_type: str
    size: int = Field(description="In bytes.")


class MessageOut(Out):
    id: UUID
    mailbox_id: UUID
    thread_id: UUID | None = Field(description="Null if a filter dropped it.")
    ours: bool = Field(description="It is a mail that the workspace sent.")
    posted: bool = Field(description="It came through a form or the API, so nothing proves its sender.")
    sender: str
    sender_name: str
    to: list[str]
    cc: list[str]
    subject: str
    text: str
    attachments: list[AttachmentOut]
    dmarc: Annotated[str, one_of(Dmarc)]
    state: Annotated[str, one_of(State)]
    code: str = Field(description="The filter or gate that put it in that state.")
    reason: str
    reply_id: UUID | None = Field(description="The message that answered it.")
    received_at: datetime
    created_at: datetime

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Message]:
        files = Attachment.objects.defer("content").annotate(size=Length("content")).order_by("created_at")
        return Message.within(workspace).defer("words").prefetch_related(Prefetch("attachments", files))


class MessageFilters(Paging):
    thread_id: UUID = UNSET
    mailbox_id: UUID = UNSET
    state: Annotated[str, one_of(State)] = UNSET
    ours: bool = UNSET


class NewMessage(In):
    mailbox_id: UUID
    sender: str = Field(max_length=254, examples=["ana@example.com"])
    sender_name: str = Field("", max_length=LONGEST_LINE)
    subject: str = Field("", max_length=LONGEST_LINE)
    text: str = Field(min_length=1, max_length=LONGEST_MESSAGE)


class IntoMailbox(In):
    mailbox_id: UUID


@router.get("/messages", response=page_of(MessageOut))
def list_messages(request: MemberRequest, query: Query[MessageFilters]) -> Any:
    return query.page(MessageOut.rows(request.workspace), "thread_id", "mailbox_id", "state", "ours")


@router.post("/messages", response={201: MessageOut})
def post_message(request: MemberRequest, new: NewMessage) -> Message:
    """It is filtered and worked like a contact form's post, and starts a thread of its own."""
    mailbox = named(Mailbox.within(request.workspace), new.mailbox_id, "mailbox_id")
    form = PostForm({theirs: getattr(new, ours) for theirs, ours in AS_IN_A_FORM.items()})
    if not form.is_valid():
        raise ValidationError({AS_IN_A_FORM[name]: faults for name, faults in form.errors.as_data().items()})
    return posting.take_fields(mailbox, form.post())


@router.post("/messages/raw", response={201: MessageOut})
def post_raw_mail(request: MemberRequest, into: Form[IntoMailbox], file: File[UploadedFile]) -> Message:
    """The same for a whole mail (.eml) of up to 25 MB. A mail that Connect already has gives that message."""
    mailbox = named(Mailbox.within(request.workspace), into.mailbox_id, "mailbox_id")
    if (file.size or 0) > LARGEST_MAIL:
        raise HttpError(413, f"A mail can have at most {LARGEST_MAIL // MEGABYTE} MB.")
    message = posting.take_mail(mailbox, file.read())
    if message.code == storing.DELETED:
        raise HttpError(410, "Connect has had this mail, and it has been erased or is kept no longer.")
    return message


@router.get("/messages/{uuid:id}", response=MessageOut)
def read_message(request: MemberRequest, id: UUID) -> Any:
    return MessageOut.load(request.workspace, id)


@router.get("/messages/{uuid:id}/raw", response=None, openapi_extra=DOWNLOAD)
def download_raw_mail(request: MemberRequest, id: UUID) -> HttpResponse:
    """There is none for a mail that a privacy, security or bank filter dropped."""
    return _download(get_object_or_404(RawMail.within(request.workspace), message=id).content, "original.eml")


@router.get("/attachments/{uuid:id}", response=None, openapi_extra=DOWNLOAD)
def download_attachment(request: MemberRequest, id: UUID) -> HttpResponse:
    file = owned_or_404(request, Attachment, id)
    return _download(file.content, file.name)


def _download(content: bytes | memoryview, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(bytes(content), "application/octet-stream", headers=headers)
