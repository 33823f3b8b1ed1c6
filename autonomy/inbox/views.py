"""The inbox's pages."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import redirect

from autonomy import outreach
from autonomy.follow_ups import unowned_promises
from autonomy.inbox import fixes, live
from autonomy.inbox.downloads import listed
from autonomy.inbox.forms import Action, buttons, panels
from autonomy.inbox.forms.mails import NewMail
from autonomy.models import Draft, Note, Offer, Revision, SavedReply
from autonomy.offers.forms import forms_for
from connect_site.errors import Refused
from connect_site.workspaces.pages import page
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from mail import leases
from mail.allowance import allowance_is_spent
from mail.models import Attachment, Mailbox, Message, Thread
from mail.terms import NEED_A_PERSON, State
from memory.recall import recall

EARLIER_THREADS = 6


@members_only
def inbox(request: MemberRequest) -> HttpResponse:
    return page(request, "inbox/inbox.html", _around(request))


@members_only
def thread(request: MemberRequest, pk: UUID) -> HttpResponse:
    found = owned_or_404(request, Thread, pk)
    return redirect(found.merged_into) if found.merged_into else thread_page(request, found)


@members_only
def new_mail(request: MemberRequest) -> HttpResponse:
    form = NewMail(request)
    try:
        if form.is_valid():
            return redirect(f"{outreach.start(**form.cleaned_data, by=request.user).get_absolute_url()}#text")
    except Refused as refusal:
        form.add_error("address", str(refusal))
    connected = Mailbox.within(request.workspace).filter(connected=True).exists()
    return page(request, "inbox/new.html", {"title": "New mail", "form": form, "connected": connected})


def thread_page(
    request: MemberRequest,
    thread: Thread,
    *,
    typed: dict[str, Any] | None = None,
    failed: Action | None = None,
) -> HttpResponse:
    """`typed` is a reply, and `failed` a form, that was refused. They are shown again, so nothing is lost."""
    context = _around(request) | {"stamp": live.stamp(request, thread)}  # Before what it vouches for is read.
    thread = Thread.objects.select_related("contact", "mailbox", "workspace").get(pk=thread.pk)
    draft = thread.drafts.filter(status=Draft.Status.HELD).first()
    files = Prefetch("attachments", listed(Attachment.objects.filter(decoration=False)))
    mails = list(
        thread.messages.select_related("outgoing__revision").prefetch_related(files, "copies").defer("words")
    )
    earlier = list(
        thread.contact.threads.filter(merged_into=None)
        .exclude(pk=thread.pk)
        .order_by("-since")[:EARLIER_THREADS]
    )
    leaving = thread.drafts.filter(status=Draft.Status.RELEASED, outgoing__status="queued")
    unanswered = any(mail.state in NEED_A_PERSON and not mail.ours and not mail.reply_id for mail in mails)
    entries: list[Message | Note] = [*mails, *thread.notes.select_related("by")]
    context |= {
        "thread": thread,
        "timeline": sorted(entries, key=_written_at),
        "others": live.others_on(request, thread),
        "drafting": leases.unworked().filter(thread=thread).exists(),
        "leaving": [(one, one.latest()) for one in leaving],
        "offers": forms_for(
            Offer.waiting(request.workspace).filter(reply__thread=thread).order_by("created_at")
        ),
        "typed": typed,
        "unsent": _unsent(thread, mails),
        "can_redraft": unanswered,
        "needs_a_person": thread.state in NEED_A_PERSON,
        "reply_failed": any(
            mail.state in (State.FAILED, State.UNCERTAIN) and mail.ours and not mail.aside for mail in mails
        ),
        "blocked": thread.state == State.BLOCKED,
        "panels": _panels(request, thread, draft, failed, guide=unanswered, merge=bool(earlier)),
        "opened": failed.name if failed else "",
        "details": [form(request, thread) for form in (buttons.Assign, buttons.SetPriority, buttons.SetTags)],
        "lead": buttons.SetLead(request, thread),
        "follow_ups": thread.follow_ups.filter(done_at=None).select_related("owner").order_by("due_at"),
        "calls": thread.contact.calls.order_by("-created_at")[:5],
        "earlier": earlier,
        "memories": (draft and draft.memory)
        or [one.as_it_stands() for one in recall(thread.mailbox, thread.contact, thread.channel)],
    }
    return page(request, "inbox/inbox.html", context | (_draft(request, draft, mails) if draft else {}))


def traced(revision: Revision) -> dict[str, Any]:
    return {"sentences": revision.traced(), "promises": unowned_promises(revision)}


def _around(request: MemberRequest) -> dict[str, Any]:
    return live.lists(request) | {
        "title": "Inbox",
        "undoable": live.undoable(request),
        "allowance_spent": allowance_is_spent(request.workspace),
        "failing": Mailbox.within(request.workspace).filter(connected=True).exclude(last_error=""),
    }


def _written_at(entry: Message | Note) -> datetime:
    """History and the Sent folder are fetched out of order, and a mail server's clock may run fast."""
    return min(entry.received_at, entry.created_at) if isinstance(entry, Message) else entry.created_at


def _unsent(thread: Thread, mails: list[Message]) -> Revision | None:
    """What a person last wrote in a draft that was replaced or discarded, unless one has replied since."""
    since = max(
        (mail.created_at for mail in mails if mail.ours and mail.sender_name and not mail.aside), default=None
    )
    lost = Revision.objects.filter(
        draft__thread=thread,
        draft__status__in=[Draft.Status.WITHDRAWN, Draft.Status.DISCARDED],
        draft__to="",
        by__isnull=False,
    )
    last = lost.exclude(text="").select_related("by").order_by("created_at").last()
    return last if last and not (since and since > last.created_at) else None


def _draft(request: MemberRequest, draft: Draft, mails: list[Message]) -> dict[str, Any]:
    revision = draft.latest()
    ours = set(Mailbox.within(request.workspace).values_list("address", flat=True))
    theirs = sorted((mail for mail in mails if not mail.ours), key=lambda mail: mail.received_at)
    copied = dict.fromkeys([*theirs[-1].to, *theirs[-1].cc] if theirs else [])
    return traced(revision) | {
        "draft": draft,
        "revision": revision,
        "reasons": fixes.reasons(request, draft),
        "files": draft.files.defer("content"),
        "copied": ", ".join(address for address in copied if address not in {*ours, *draft.recipients}),
        "saved_replies": SavedReply.within(request.workspace).order_by("title"),
    }


def _panels(
    request: MemberRequest,
    thread: Thread,
    draft: Draft | None,
    failed: Action | None,
    *,
    guide: bool,
    merge: bool,
) -> list[Action]:
    answer = panels.AnswerGap(request, thread)
    offered = [
        *([answer] if answer.about(draft) else []),
        *([panels.Guide(request, thread)] if guide else []),
        *(form(request, thread) for form in (panels.AddNote, panels.AddFollowUp, panels.LogCall)),
        *(form(request, thread) for form in (panels.Snooze, panels.Forward)),
        *([panels.Merge(request, thread)] if merge else []),
    ]
    return list({form.name: form for form in [*offered, *([failed] if failed else [])]}.values())
