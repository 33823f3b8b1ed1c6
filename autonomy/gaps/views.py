from uuid import UUID

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from autonomy.gaps import waiting
from autonomy.gaps.waiting import Fate
from connect_site.workspaces.pages import page
from connect_site.workspaces.returning import way_back
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from knowledge.models import Gap

CUSTOMERS_A_PAGE = 100


@members_only
def gap_answered(request: MemberRequest, pk: UUID) -> HttpResponse:
    gap = owned_or_404(request, Gap, pk)
    if not gap.answer:
        return redirect(gap)
    waiters = waiting.waiters(gap)
    context = {
        "title": "Answered",
        "gap": gap,
        "facts": gap.answer.facts.filter(retired=False).order_by("start").only("text"),
        "summary": waiting.in_words(waiters),
        "rows": Paginator(waiters, CUSTOMERS_A_PAGE).get_page(request.GET.get("page")),
        "busy": any(one.fate in (Fate.DRAFTING, Fate.SENDING) for one in waiters),
        "way_back": way_back(request),
    }
    if request.htmx:
        return render(request, "gaps/waiters.html", context)
    return page(request, "gaps/answered.html", context)
