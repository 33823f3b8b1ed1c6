from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, F, Q, QuerySet
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from assistant.models import Rehearsal, RehearsedGap, RehearsedMail
from assistant.onboarding.checklist import has_knowledge
from assistant.rehearsals import gaps, offering, report, runs, uploads, working
from assistant.rehearsals.forms import AnswerForm, StartForm
from connect_site.errors import Refused
from connect_site.workspaces.pages import page, refusals_in, reporting
from connect_site.workspaces.scoping import MemberRequest, managers_only, owned_or_404
from mail.reading import MAX_BYTES

A_PAGE = 20
Outcome = RehearsedMail.Outcome


@managers_only
def rehearsals(request: MemberRequest) -> HttpResponse:
    form = StartForm(request.workspace, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_in(form):
            return _start(request, form)
    earlier = Rehearsal.within(request.workspace).defer("files").order_by("-created_at")
    earlier = earlier.annotate(would_send=Count("mails", filter=Q(mails__outcome=Outcome.SEND)))
    context = {
        "title": "Rehearsals",
        "form": form,
        "shown": _page_of(request, earlier),
        "has_knowledge": has_knowledge(request.workspace),
        "limits": {
            "bytes": uploads.LARGEST,
            "files": uploads.MOST_FILES,
            "mails": working.MOST_MAILS,
            "mail": MAX_BYTES,
        },
    }
    return page(request, "rehearsals/rehearsals.html", context)


@managers_only
@require_POST
def upload(request: MemberRequest, pk: UUID) -> HttpResponse:
    """The body is one piece. A refusal is an answer for the page's script to show."""
    rehearsal = owned_or_404(request, Rehearsal, pk)
    at = request.GET.get("at", "")
    if not (at.isdecimal() and len(at) < 20):
        return JsonResponse({"refused": "Say where the piece starts."}, status=400)
    try:
        runs.receive(rehearsal, int(at), request.read(uploads.PIECE + 1))
    except Refused as refusal:
        return JsonResponse({"refused": str(refusal)})
    return JsonResponse({})


@managers_only
@require_safe
def show(request: MemberRequest, pk: UUID) -> HttpResponse:
    rehearsal = owned_or_404(request, Rehearsal, pk)
    tab = _tab(request)
    reasons = report.reasons(rehearsal, tab)
    code = next((code for code, *_ in reasons if code == request.GET.get("reason")), "")
    mails = rehearsal.mails.filter(outcome=tab, **({"code": code} if code else {})).order_by("number")
    shown = _page_of(request, gaps.ranked(rehearsal) if tab == report.GAPS else mails)
    context = {"title": "Rehearsal", "tab": tab, "reasons": reasons, "code": code, "shown": shown}
    return page(request, "rehearsals/report.html", context | report.summary(rehearsal))


@managers_only
@require_safe
def progress(request: MemberRequest, pk: UUID) -> HttpResponse:
    summary = report.summary(owned_or_404(request, Rehearsal, pk))
    if not summary["busy"]:
        return HttpResponseClientRefresh()
    return render(request, "rehearsals/summary.html", summary | {"tab": _tab(request)})


@managers_only
@require_POST
def cancel(request: MemberRequest, pk: UUID) -> HttpResponse:
    rehearsal = owned_or_404(request, Rehearsal, pk)
    offering.stop(rehearsal)
    runs.end(rehearsal, Rehearsal.State.CANCELLED)
    return redirect(rehearsal)


@managers_only
def delete(request: MemberRequest, pk: UUID) -> HttpResponse:
    rehearsal = owned_or_404(request, Rehearsal, pk)
    if request.method == "POST":
        runs.delete(rehearsal)
        if "quietly" in request.GET:  # The page's script, giving up an upload.
            return HttpResponse(status=204)
        messages.success(request, "Deleted the rehearsal.")
        return redirect("rehearsals")
    warning = "The report and the mail in it will be deleted. Answers and offers that came from it are kept."
    context = {"title": str(rehearsal), "warning": warning, "button": "Delete"}
    return page(request, "admin/remove.html", context | {"back": rehearsal.get_absolute_url()})


@managers_only
@require_POST
def offer(request: MemberRequest, pk: UUID) -> HttpResponse:
    rehearsal = owned_or_404(request, Rehearsal, pk)
    with reporting(request):
        offering.start(rehearsal)
    return redirect(rehearsal)


@managers_only
def answer_gap(request: MemberRequest, pk: UUID) -> HttpResponse:
    gap = owned_or_404(request, RehearsedGap, pk)
    back = f"{gap.rehearsal.get_absolute_url()}?show={report.GAPS}"
    form = AnswerForm(request.POST if request.method == "POST" else None, initial={"question": gap.question})
    if form.is_valid():
        with refusals_in(form):
            gaps.answer(gap, form.cleaned_data["question"], form.cleaned_data["answer"])
            messages.success(request, "Added to your knowledge. Rehearse again to see what it changes.")
            return redirect(back)
    mails = gap.mails.order_by(F("replied_at").desc(nulls_last=True), "number")
    context = {"title": "Answer a gap", "gap": gap, "form": form, "back": back}
    return page(request, "rehearsals/gap.html", context | {"shown": _page_of(request, mails)})


def _start(request: MemberRequest, form: StartForm) -> HttpResponse:
    if form.cleaned_data.get("source") == "history":
        return redirect(runs.start_on_history(request.workspace, by=request.user, **form.options))
    new = runs.expect_files(request.workspace, form.cleaned_data["listing"], by=request.user, **form.options)
    urls = {name: reverse(f"rehearsal-{name}", args=[new.pk]) for name in ("upload", "delete")}
    return JsonResponse(urls | {"report": new.get_absolute_url(), "piece": uploads.PIECE})


def _tab(request: MemberRequest) -> str:
    tab = request.GET.get("show", "")
    return tab if tab in (*Outcome.values, report.GAPS) else Outcome.SEND.value


def _page_of(request: MemberRequest, rows: QuerySet[Any]) -> Any:
    return Paginator(rows, A_PAGE).get_page(request.GET.get("page"))
