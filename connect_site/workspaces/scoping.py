"""Settles a request's workspace before any row is read. Pages and the admin all go through here."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from connect_site.workspaces.models import Membership, OperatorVisit, Owned, Role, User, Workspace

Row = TypeVar("Row", bound=Owned)
View = Callable[..., HttpResponseBase]

CHOSEN = "workspace"
VISIT = "operator_visit"


class MemberRequest(HttpRequest):
    """A request that `members_only` has let in."""

    user: User
    workspace: Workspace
    role: str
    htmx: HtmxDetails


class WorkspaceMiddleware:
    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponseBase:
        request.workspace, request.role = _place_of(request) if request.user.is_authenticated else (None, "")
        with timezone.override(request.workspace.zone if request.workspace else None):
            return self.get_response(request)


def members_only(view: View, role: Role = Role.STAFF) -> View:
    @never_cache
    @wraps(view)
    def guarded(request: Any, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if not request.workspace and request.htmx:
            return HttpResponseClientRefresh()
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        if not request.workspace:
            return redirect("workspaces")
        if not has_role(request, role):
            raise PermissionDenied("Only a manager can do this.")
        return view(request, *args, **kwargs)

    return guarded


def managers_only(view: View) -> View:
    return members_only(view, Role.MANAGER)


def has_role(request: Any, role: str) -> bool:
    return request.role in (role, Role.MANAGER)


def owned_or_404(request: MemberRequest, model: type[Row], pk: object) -> Row:
    try:
        return model.within(request.workspace).get(pk=str(pk))
    except (model.DoesNotExist, ValidationError) as error:
        raise Http404 from error


def enter(request: Any, workspace: Workspace) -> None:
    """Makes this the session's workspace. An operator who is no member may enter too, which is logged."""
    request.session.pop(VISIT, None)
    if not Membership.within(workspace).filter(user=request.user).exists():
        if not request.user.is_operator:
            raise PermissionDenied("You are not a member of that workspace.")
        request.session[VISIT] = str(
            OperatorVisit.objects.create(workspace=workspace, operator=request.user).pk
        )
    request.session[CHOSEN] = str(workspace.pk)


def _place_of(request: Any) -> tuple[Workspace | None, str]:
    if request.user.is_operator and VISIT in request.session:
        visits = OperatorVisit.objects.filter(pk=request.session[VISIT], operator=request.user)
        if visit := visits.select_related("workspace").first():
            return visit.workspace, Role.MANAGER
    memberships = list(request.user.memberships.select_related("workspace").order_by("created_at"))
    chosen = [one for one in memberships if str(one.workspace_id) == request.session.get(CHOSEN)]
    return next(((one.workspace, one.role) for one in chosen or memberships), (None, ""))
