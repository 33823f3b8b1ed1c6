"""The inbox's pages."""

from typing import Any
from uuid import UUID

from django.db.models import Prefetch
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from autonomy.inbox.lists import FILTERED, VIEWS, view_named
from autonomy.models import Draft
from connect_site.workspaces.pages import page
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from mail.allowance import allowance_is_spent
from mail.models import Attachment, Mailbox, RawMail, Thread
from mail.terms import NEED_A_PERSON
from memory.recall import recall

PAGE_SIZE = 50


@members_only
def inbox(request: MemberRequest) -> HttpResponse:
    return page(request, "inbox/inbox.html", _list(request))


@members_only
def thread(request: MemberRequest, pk: UUID) -> HttpResponse:
    return thread_page(request, owned_or_404(request, Thread, pk))


def thread_page(request: MemberRequest, thread: Thread, *, typed: str | None = None) -> HttpResponse:
    """`typed` is text that could not be saved or sent, and is shown again so that it is not lost."""
    draft = thread.drafts.filter(status=Draft.Status.HELD).first()
    files = Prefetch("attachments", Attachment.objects.filter(decoration=False).defer("content"))
    mails = thread.messages.select_related("outgoing__revision").prefetch_related(files)
    context = {
        "thread": thread,
        "mails": mails.order_by("received_at", "created_at"),
        "draft": draft,
        "revision": draft.latest() if draft else None,
        "typed": typed,
        "needs_a_person": thread.state in NEED_A_PERSON,
        "memories": recall(thread.mailbox, thread.contact, thread.channel),
        "calls": thread.contact.calls.order_by("-created_at")[:5],
    }
    return page(request, "inbox/inbox.html", _list(request) | context)


@members_only
def attachment(request: MemberRequest, pk: UUID) -> HttpResponse:
    file = owned_or_404(request, Attachment, pk)
    return _download(bytes(file.content), file.name or "attachment")


@members_only
def original(request: MemberRequest, pk: UUID) -> HttpResponse:
    raw = RawMail.within(request.workspace).filter(message=pk).first()
    return _download(bytes(owned_or_404(request, RawMail, raw and raw.pk).content), "original.eml")


def _download(content: bytes, name: str) -> HttpResponse:
    """Never shown in the page, where a customer's HTML or SVG would run as ours."""
    disposition = content_disposition_header(True, name) or "attachment"
    return HttpResponse(content, "application/octet-stream", headers={"Content-Disposition": disposition})


def _list(request: MemberRequest) -> dict[str, Any]:
    view = view_named(request.GET.get("view"))
    number = request.GET.get("page", "")
    start = PAGE_SIZE * (int(number) - 1) if number.isdecimal() and len(number) < 7 and int(number) else 0
    rows = list(view.rows(request.workspace)[start : start + PAGE_SIZE + 1])
    return {
        "title": "Inbox",
        "view": view,
        "views": [(one, one.count(request.workspace)) for one in VIEWS],
        "filtered": view is FILTERED,
        "rows": rows[:PAGE_SIZE],
        "previous_page": start // PAGE_SIZE,
        "next_page": start // PAGE_SIZE + 2 if len(rows) > PAGE_SIZE else 0,
        "allowance_spent": allowance_is_spent(request.workspace),
        "failing": Mailbox.within(request.workspace).filter(connected=True).exclude(last_error=""),
    }
