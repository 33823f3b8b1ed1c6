import hashlib

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from assistant.onboarding import checklist
from connect_site.workspaces.models import Role
from connect_site.workspaces.pages import page
from connect_site.workspaces.scoping import MemberRequest, has_role, managers_only, members_only


@members_only
def home(request: MemberRequest) -> HttpResponse:
    setting_up = has_role(request, Role.MANAGER) and checklist.is_open(request.workspace)
    return redirect("checklist" if setting_up else "inbox")


@managers_only
def steps(request: MemberRequest) -> HttpResponse:
    steps = list(checklist.steps(request.workspace))
    state = hashlib.sha256(repr(steps).encode()).hexdigest()[:16]
    if request.htmx and request.GET.get("seen") == state:
        return HttpResponse(status=204)
    context = {
        "state": state,
        "title": "Getting started",
        "steps": steps,
        "done": sum(step.done for step in steps),
        "next": next((step for step in steps if not step.done), None),
        "is_open": checklist.is_open(request.workspace),
    }
    return page(request, "onboarding/checklist.html", context)


@managers_only
@require_POST
def hide(request: MemberRequest) -> HttpResponse:
    checklist.close(request.workspace)
    messages.success(request, "The checklist is hidden.")
    return redirect("inbox")
