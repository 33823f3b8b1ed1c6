from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from connect_site.workspaces import first_run, members, scoping
from connect_site.workspaces.forms import FirstRunForm, WorkspaceForm
from connect_site.workspaces.models import Workspace
from connect_site.workspaces.pages import page, refusals_in


def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not first_run.admits(token):
        raise Http404
    form = FirstRunForm(request.POST or None)
    if form.is_valid():
        with refusals_in(form):
            login(request, first_run.set_up(**form.cleaned_data))
            return redirect("home")
    context = {"title": "Welcome to Connect", "form": form, "button": "Create the workspace"}
    return page(request, "workspaces/door.html", context)


@login_required
def workspaces(request: Any) -> HttpResponse:
    form = WorkspaceForm(request.POST or None)
    if request.method == "POST" and not request.user.is_operator:
        raise PermissionDenied("Only an operator can create a workspace.")
    if form.is_valid():
        name, time_zone = form.cleaned_data["business"], form.cleaned_data["time_zone"]
        scoping.enter(request, members.create_workspace(name, time_zone, manager=request.user))
        return redirect("home")
    memberships = request.user.memberships.select_related("workspace").order_by("workspace__name")
    return page(
        request, "workspaces/list.html", {"title": "Workspaces", "memberships": memberships, "form": form}
    )


@login_required
@require_POST
def enter(request: Any) -> HttpResponse:
    known = Workspace.objects.exclude(kind=Workspace.Kind.THROWAWAY)
    if not request.user.is_operator:
        known = known.filter(pk__in=request.user.memberships.values("workspace"))
    if workspace := known.filter(slug=request.POST.get("slug", "").replace("\0", "").strip().lower()).first():
        scoping.enter(request, workspace)
        return redirect("home")
    messages.error(request, "No workspace that you can enter has that short name.")
    return redirect("workspaces")
