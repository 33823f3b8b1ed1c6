"""What the inbox's buttons do: look the record up, call its door, report."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from autonomy import drafts
from autonomy.inbox.lists import FILTERED, view_named
from autonomy.inbox.views import thread_page
from autonomy.models import Decision, Draft
from connect_site.errors import Refused
from connect_site.workspaces.pages import reporting
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from mail import restoring
from mail.models import Message, Thread


@members_only
@require_POST
def submit(request: MemberRequest, pk: UUID) -> HttpResponse:
    draft = owned_or_404(request, Draft, pk)
    text, action = request.POST.get("text", ""), request.POST.get("action")
    try:
        if action == "discard":
            drafts.discard(draft, by=request.user)
            messages.success(request, "Draft discarded.")
            return _on_to_next(request, draft.thread)
        revision = drafts.edit(draft, text, by=request.user)
        if action != "send":
            return _back_to(request, draft.thread)
        drafts.release(draft, by=request.user, revision=revision)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return thread_page(request, Thread.objects.get(pk=draft.thread_id), typed=text)
    messages.success(request, f"Your reply to {draft.thread.contact} is on its way.")
    return _on_to_next(request, draft.thread)


@members_only
@require_POST
def act(request: MemberRequest, pk: UUID, action: str) -> HttpResponse:
    thread = owned_or_404(request, Thread, pk)
    with reporting(request):
        {"write": drafts.begin, "redraft": drafts.redraft, "dismiss": drafts.dismiss}[action](
            thread, by=request.user
        )
    return _back_to(request, thread)


@members_only
@require_POST
def restore(request: MemberRequest, pk: UUID) -> HttpResponse:
    with reporting(request, "Restored. Connect is working on it."):
        message = restoring.restore(owned_or_404(request, Message, pk))
        assert message.thread
        Decision.log(message.thread, Decision.Outcome.RESTORED, by=request.user)
    return redirect(f"{reverse('inbox')}?view={FILTERED.slug}")


def _back_to(request: MemberRequest, thread: Thread | None) -> HttpResponse:
    url = thread.get_absolute_url() if thread else reverse("inbox")
    return redirect(f"{url}?view={view_named(request.GET.get('view')).slug}")


def _on_to_next(request: MemberRequest, done: Thread) -> HttpResponse:
    following = view_named(request.GET.get("view")).rows(request.workspace).exclude(pk=done.pk).first()
    return _back_to(request, following if isinstance(following, Thread) else None)
