"""What an open inbox asks for every few seconds: the counts, the list, who else is here, and any change."""

import hashlib
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from autonomy.inbox.lists import FILTERED, VIEWS, Listing
from autonomy.models import Draft, FollowUp, Offer, Outgoing, Presence, Revision
from autonomy.outbox import UNDO_SECONDS
from connect_site.workspaces.scoping import MemberRequest, members_only, owned_or_404
from mail.models import Thread

PAGE_SIZE = 30


@members_only
@require_POST
def refresh(request: MemberRequest, pk: UUID | None = None) -> HttpResponse:
    if not pk:
        return render(request, "inbox/live.html", lists(request))
    thread = owned_or_404(request, Thread, pk)
    Presence.objects.update_or_create(
        workspace=request.workspace,
        user=request.user,
        thread=thread,
        defaults={"seen_at": timezone.now(), "typing": request.POST.get("typing") == "true"},
    )
    context = lists(request) | {"thread": thread, "others": others_on(request, thread)}
    response = render(request, "inbox/live.html", context)
    if request.POST.get("stamp") != stamp(request, thread):
        trigger_client_event(response, "threadChanged")
    return response


def lists(request: MemberRequest) -> dict[str, Any]:
    seen = timezone.now().isoformat()
    listing = Listing(request)
    rows = listing.rows()
    number = listing.cleaned_data.get("page") or 1
    page = list(rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE + 1])
    due = FollowUp.objects.filter(thread__in=[row.pk for row in page], done_at=None, due_at__lte=Now())
    return {
        "listing": listing,
        "view": listing.view,
        "views": [(view, view.count(request)) for view in VIEWS],
        "filtered": listing.view is FILTERED,
        "rows": page[:PAGE_SIZE],
        "overdue": set(due.values_list("thread", flat=True)),
        "previous_page": number - 1,
        "next_page": number + 1 if len(page) > PAGE_SIZE else 0,
        "seen": seen,
        "offered": Offer.waiting(request.workspace).count(),
    }


def stamp(request: MemberRequest, thread: Thread) -> str:
    """Changes whenever something happens in a thread that this person did not just type."""
    parts = (
        thread.messages.values_list("pk", "state").order_by("pk"),
        thread.drafts.values_list("pk", "status").order_by("pk"),
        thread.notes.values_list("pk").order_by("pk"),
        Offer.objects.filter(reply__thread=thread).values_list("pk").order_by("pk"),
        Revision.objects.filter(draft__thread=thread)
        .exclude(by=request.user)
        .values_list("pk")
        .order_by("pk"),
    )
    return hashlib.sha256(repr([list(part) for part in parts]).encode()).hexdigest()[:16]


def others_on(request: MemberRequest, thread: Thread) -> QuerySet[Presence]:
    lately = Presence.objects.filter(thread=thread, seen_at__gte=timezone.now() - Presence.LASTS)
    return lately.exclude(user=request.user).select_related("user")


def undoable(request: MemberRequest) -> list[tuple[Draft, float]]:
    """What this person has just sent or discarded, newest first, with the seconds left to undo it."""
    since = timezone.now() - timedelta(seconds=UNDO_SECONDS)
    theirs = Q(
        decisions__by=request.user, decisions__workspace=request.workspace, decisions__created_at__gt=since
    )
    sent = Q(
        outgoing__by=request.user, outgoing__status=Outgoing.Status.QUEUED, outgoing__created_at__gt=since
    )
    own = Draft.within(request.workspace).select_related("thread__contact")
    lately: set[Any] = {
        *own.filter(theirs, status=Draft.Status.DISCARDED).annotate(at=F("decisions__created_at")),
        *own.filter(sent).annotate(at=F("outgoing__created_at")),
    }
    newest = sorted(lately, key=lambda draft: draft.at, reverse=True)[:3]
    return [(draft, (draft.at - since).total_seconds()) for draft in newest]
