"""Answering a gap from a thread, which leads on to everybody who waited for it."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from autonomy.inbox.forms.panels import AnswerGap
from autonomy.inbox.views import thread_page
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from mail.models import Thread


@members_only
@require_POST
def answer_gap(request: MemberRequest, pk: UUID) -> HttpResponse:
    thread = owned_or_404(request, Thread, pk)
    form = AnswerGap(request, thread.merged_into or thread, request.POST)
    done = form.run()
    if form.errors:
        return thread_page(request, form.thread, failed=form)
    messages.success(request, done)
    back = f"{form.thread.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?")
    answered = reverse("gap-answered", args=[form.cleaned_data["gap"].pk])
    return redirect(f"{answered}?{urlencode({'next': back})}")
