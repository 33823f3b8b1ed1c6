"""What the inbox's buttons do: look the record up, call its door, report."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from autonomy import drafts, handling
from autonomy.inbox.forms import ACTIONS
from autonomy.inbox.forms.mails import Reply
from autonomy.inbox.forms.panels import AnswerGap
from autonomy.inbox.lists import Listing
from autonomy.inbox.live import PAGE_SIZE
from autonomy.inbox.views import thread_page, traced
from autonomy.models import Draft, DraftFile, Revision
from connect_site.errors import Refused
from connect_site.workspaces.pages import Form, reporting
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from mail.models import Message, Thread


@members_only
@require_POST
def send(request: MemberRequest, pk: UUID) -> HttpResponse:
    draft = owned_or_404(request, Draft, pk)
    following = _following(request, draft.thread)
    try:
        drafts.release(draft, by=request.user, revision=_save(request, draft))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return thread_page(request, draft.thread, typed=request.POST.dict())
    return _open(request, following)


@members_only
@require_POST
def save(request: MemberRequest, pk: UUID) -> HttpResponse:
    draft = owned_or_404(request, Draft, pk)
    try:
        context = traced(_save(request, draft))
    except Refused as refusal:
        return render(request, "inbox/saved.html", {"fault": str(refusal)})
    return render(request, "inbox/saved.html", context | {"thread": draft.thread})


@members_only
@require_POST
def discard(request: MemberRequest, pk: UUID) -> HttpResponse:
    draft = owned_or_404(request, Draft, pk)
    following = _following(request, draft.thread)
    with reporting(request):
        drafts.discard(draft, by=request.user)
        return _open(request, following)
    return _open(request, draft.thread)


@members_only
@require_POST
def undo(request: MemberRequest, pk: UUID) -> HttpResponse:
    draft = owned_or_404(request, Draft, pk)
    with reporting(request, "Taken back. Nothing was sent."):
        drafts.undo(draft, by=request.user)
    return _open(request, draft.thread)


@members_only
@require_POST
def files(request: MemberRequest, pk: UUID) -> HttpResponse:
    draft, fault = owned_or_404(request, Draft, pk), ""
    try:
        if "remove" in request.POST:
            drafts.detach(owned_or_404(request, DraftFile, request.POST["remove"]))
        else:
            drafts.attach(draft, request.FILES.getlist("files"))
    except Refused as refusal:
        fault = str(refusal)
    return render(
        request, "inbox/files.html", {"draft": draft, "files": draft.files.defer("content"), "fault": fault}
    )


@members_only
@require_POST
def act(request: MemberRequest, pk: UUID, name: str) -> HttpResponse:
    thread = owned_or_404(request, Thread, pk)
    following = _following(request, thread)
    form = ACTIONS[name](request, thread.merged_into or thread, request.POST)
    done = form.run()
    if form.errors and form.title:
        return thread_page(request, form.thread, failed=form)
    if form.errors:
        messages.error(request, _faults(form))
    elif done:
        messages.success(request, done)
    if request.htmx:
        return render(request, "inbox/toasts.html", {"swap": True})
    moves_on = form.moves_on and not form.errors
    return _open(request, following if moves_on else form.thread, "#text" if name == "write" else "")


@members_only
@require_POST
def answer_gap(request: MemberRequest, pk: UUID) -> HttpResponse:
    """Unlike the other actions, it leads on to everybody who waited for the answer."""
    thread = owned_or_404(request, Thread, pk)
    form = AnswerGap(request, thread.merged_into or thread, request.POST)
    done = form.run()
    if form.errors:
        return thread_page(request, form.thread, failed=form)
    messages.success(request, done)
    back = f"{form.thread.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?")
    answered = reverse("gap-answered", args=[form.cleaned_data["gap"].pk])
    return redirect(f"{answered}?{urlencode({'next': back})}")


@members_only
@require_POST
def restore(request: MemberRequest, pk: UUID) -> HttpResponse:
    with reporting(request, "Restored. Connect is working on it."):
        handling.restore(owned_or_404(request, Message, pk), by=request.user)
    return _open(request, None)


@members_only
@require_POST
def bulk(request: MemberRequest) -> HttpResponse:
    name, _, value = request.POST.get("do", "").partition(":")
    if name not in ("restore", "send", "assign", "stage", "snooze", "priority", "tags"):
        messages.error(request, "Choose what to do with them.")
        return _open(request, None)
    model = Message if name == "restore" else Thread
    rows = [owned_or_404(request, model, pk) for pk in request.POST.getlist("chosen")[:PAGE_SIZE]]
    data = {name: value, **{field: request.POST.get(field) for field in ("seen", "owner", "tags")}}
    faults = Counter(_apply(request, name, row, data) for row in rows)
    if done := faults.pop("", 0):
        messages.success(request, f"Done for {done} {model._meta.verbose_name}{pluralize(done)}.")
    for fault, count in faults.items():
        messages.error(request, f"{count} left as before. {fault}")
    return _open(request, None)


def _apply(request: MemberRequest, name: str, row: object, data: dict[str, str | None]) -> str:
    """Why it could not be done; empty if it was."""
    if isinstance(row, Message):
        try:
            handling.restore(row, by=request.user)
        except Refused as refusal:
            return str(refusal)
        return ""
    assert isinstance(row, Thread)
    form = ACTIONS[name](request, row, data | {"tags": ",".join([*row.tags, data["tags"] or ""])})
    form.in_bulk = True
    form.run()
    return _faults(form)


def _save(request: MemberRequest, draft: Draft) -> Revision:
    form = Reply(request.POST)
    form.is_valid()
    if "text" not in form.cleaned_data:
        raise Refused(_faults(form))
    # The text is saved even while a half-typed Cc is not an address yet.
    typed = form.cleaned_data
    revision = drafts.edit(draft, typed["text"], by=request.user, cc=typed.get("cc"), seen=typed.get("seen"))
    if form.errors:
        raise Refused(_faults(form))
    return revision


def _faults(form: Form) -> str:
    return " ".join(str(error) for errors in form.errors.values() for error in errors)


def _following(request: MemberRequest, thread: Thread) -> Thread | None:
    """The thread after this one in the list, or else the list's first."""
    listed = [row for row in Listing(request).rows()[: 2 * PAGE_SIZE] if isinstance(row, Thread)]
    place = listed.index(thread) + 1 if thread in listed else 0
    return next((one for one in listed[place:] + listed if one != thread), None)


def _open(request: MemberRequest, thread: Thread | None, fragment: str = "") -> HttpResponse:
    url = thread.get_absolute_url() if thread else reverse("inbox")
    return redirect(f"{url}?{request.GET.urlencode()}".rstrip("?") + fragment)
