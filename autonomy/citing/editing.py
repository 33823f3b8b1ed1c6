"""Editing a Fact in its place in the Source."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from connect_site.errors import Refused
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from knowledge import disagreements, facts
from knowledge.models import Fact


@members_only
def fact_in_place(request: MemberRequest, pk: Any) -> HttpResponse:
    """With the other Facts that the same words give, as a table's row does."""
    fact, fault = owned_or_404(request, Fact, pk), ""
    if not request.htmx:
        return redirect(fact)
    if request.method == "POST":
        try:
            messages.success(request, _change(request, fact))
            return HttpResponseClientRefresh()
        except Refused as refusal:
            fault = str(refusal)
    together = fact.source.facts.filter(start__gte=fact.start, end__lte=fact.end, end__gt=0, vanished=False)
    editors = [
        {
            "fact": one,
            "text": request.POST.get("text", "") if fault and one == fact else one.text,
            "fault": fault if one == fact else "",
            "disagreements": disagreements.disagreeing([one]),
        }
        for one in together.defer("embedding", "words").order_by("start", "created_at") or [fact]
    ]
    return render(request, "citing/editor.html", {"editors": editors})


def _change(request: MemberRequest, fact: Fact) -> str:
    if request.POST.get("version") != str(fact.version):
        raise Refused(f"Somebody has just changed this Fact to “{fact.text}”. Save again to replace that.")
    if request.POST.get("do") == "retire":
        facts.retire(fact, by=request.user)
        return "Retired the Fact."
    if request.POST.get("do") == "restore":
        facts.restore(fact, by=request.user)
        return "The Fact is in use again."
    facts.correct(fact, request.POST.get("text", ""), by=request.user)
    return "Saved the Fact."
