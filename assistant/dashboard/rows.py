"""The rows behind a figure."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any
from uuid import UUID

from django import forms
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.urls import reverse

from assistant.dashboard.measures import EDITS, FIRST_REPLIES, GAPS, HOLDS, MAIL, MEASURES, SPEND, Measure
from assistant.dashboard.periods import Period
from connect_site.workspaces.pages import page
from connect_site.workspaces.scoping import MemberRequest, has_role, members_only, owned_or_404
from knowledge.models import Gap

PAGE_SIZE = 50
SENSIBLE = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(3000, 1, 1))]


class Choice(forms.Form):
    measure = forms.ChoiceField(choices=[(slug, slug) for slug in MEASURES])
    key = forms.CharField(required=False)
    first = forms.DateField(validators=SENSIBLE)
    last = forms.DateField(validators=SENSIBLE)


@dataclass(frozen=True)
class Line:
    at: datetime
    who: str
    what: str
    outcome: str
    url: str = ""


@members_only
def rows(request: MemberRequest) -> HttpResponse:
    choice = Choice(request.GET)
    if not choice.is_valid():
        raise Http404
    measure, key = MEASURES[choice.cleaned_data["measure"]], choice.cleaned_data["key"]
    if not has_role(request, measure.role):
        raise PermissionDenied("Only a manager can see this.")
    gap = owned_or_404(request, Gap, key) if measure is GAPS and key else None
    period = Period(choice.cleaned_data["first"], choice.cleaned_data["last"], request.workspace.zone)
    found = measure.rows(request.workspace, period).order_by(f"-{measure.dated_by}", "pk")
    found = found.filter(key=key) if key else found
    shown = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "title": measure.title,
        "measure": measure,
        "part": gap or (measure.label(key) if key else ""),
        "gap": gap,
        "period": period,
        "shown": shown,
        "lines": _lines(measure, shown.object_list),  # type: ignore[arg-type]
    }
    return page(request, "dashboard/rows.html", context)


def _lines(measure: Measure, found: QuerySet[Any]) -> list[Line]:
    if measure in (MAIL, FIRST_REPLIES):
        return [_mail(measure, message) for message in found.defer("text")]
    if measure in (HOLDS, EDITS):
        return [_draft(measure, draft) for draft in found.select_related("thread__contact")]
    if measure is SPEND:
        return [
            Line(call.created_at, call.model, SPEND.label(call.purpose), call.error or f"{call.cost:.4f}")
            for call in found
        ]
    return [_asking(asking) for asking in found.select_related("message")]


def _mail(measure: Measure, message: Any) -> Line:
    if measure is FIRST_REPLIES:
        outcome = f"{message.get_state_display()} after {_duration(message.wait)}"
    else:
        outcome = message.reason or message.get_state_display()
    sender = message.sender_name or message.sender
    return Line(message.received_at, sender, str(message), outcome, _thread_url(message.thread_id))


def _draft(measure: Measure, draft: Any) -> Line:
    outcome = f"{draft.reason} · {draft.get_status_display()}" if measure is HOLDS else EDITS.label(draft.key)
    thread = draft.thread
    return Line(draft.created_at, str(thread.contact), str(thread), outcome, thread.get_absolute_url())


def _asking(asking: Any) -> Line:
    message = asking.message
    sender, url = message.sender_name or message.sender, _thread_url(message.thread_id)
    return Line(asking.created_at, sender, asking.question, message.get_state_display(), url)


def _thread_url(pk: UUID | None) -> str:
    """A dropped mail has no thread, and is restored under Filtered."""
    return reverse("thread", args=[pk]) if pk else f"{reverse('inbox')}?view=filtered"


def _duration(wait: timedelta) -> str:
    seconds = max(0, round(wait.total_seconds()))  # The mail server's clock may be ahead of ours.
    if seconds < 120:
        return f"{seconds} s"
    hours, minutes = divmod(seconds // 60, 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
