"""The customers who were told a Fact that has changed, and their corrections."""

from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.http import require_POST

from autonomy.citing import corrections, told
from autonomy.citing.corrections import Status
from connect_site.workspaces.pages import page
from connect_site.workspaces.returning import way_back
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from knowledge.models import Fact

CUSTOMERS_A_PAGE = 100
FACTS_A_PAGE = 20


@members_only
def fact_told(request: MemberRequest, pk: UUID) -> HttpResponse:
    fact = owned_or_404(request, Fact, pk)
    found = corrections.of(fact)
    if "if_any" in request.GET and way_back(request) and not corrections.customers(found, corrections.OPEN):
        return redirect(way_back(request))
    context = {
        "title": "Who was told",
        "fact": fact,
        "right": told.right_now(fact),
        "customers": corrections.customers(found),
        "due": sum(one.status == Status.DUE for one in found),
        "rows": Paginator(found, CUSTOMERS_A_PAGE).get_page(request.GET.get("page")),
        "way_back": way_back(request),
    }
    return page(request, "citing/told.html", context)


@members_only
@require_POST
def draft_corrections(request: MemberRequest, pk: UUID) -> HttpResponse:
    due = corrections.draft_all(owned_or_404(request, Fact, pk), by=request.user)
    if due > corrections.AT_ONCE:
        messages.success(request, f"Drafting {due:,} corrections. They will be held in the inbox.")
    elif due:
        messages.success(
            request, f"Drafted {due} correction{pluralize(due)}. Nothing is sent until you send it."
        )
    else:
        messages.info(request, "No correction is left to draft.")
    back = way_back(request)
    return redirect(reverse("fact-told", args=[pk]) + (f"?{urlencode({'next': back})}" if back else ""))


@members_only
def changed_facts(request: MemberRequest) -> HttpResponse:
    changed = told.changed_since_told(request.workspace).select_related("source").defer("source__text")
    rows = Paginator(changed, FACTS_A_PAGE).get_page(request.GET.get("page"))
    entries = [
        (fact, corrections.customers(found), corrections.customers(found, corrections.OPEN))
        for fact in rows
        if (found := corrections.of(fact))
    ]
    return page(request, "citing/changed.html", {"title": "Corrections", "rows": rows, "entries": entries})
