from typing import Any

from django.urls import reverse

from assistant.onboarding import checklist
from connect_site import navigation
from connect_site.workspaces.models import Role
from connect_site.workspaces.scoping import has_role


def with_checklist(request: Any) -> list[dict[str, Any]]:
    """The sidebar, led by the way back to an unfinished checklist."""
    groups = navigation.sidebar(request)
    if has_role(request, Role.MANAGER) and checklist.is_open(request.workspace):
        url = reverse("checklist")
        entry = {"title": "Getting started", "icon": "checklist", "link": url, "active": request.path == url}
        groups[0]["items"].insert(0, entry)
    return groups
