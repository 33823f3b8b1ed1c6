"""Lets in a request that carries an API key, before any of its body is parsed."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils import timezone
from ninja.errors import HttpError
from ninja.security import HttpBearer

from connect_site.workspaces import keys, limits
from connect_site.workspaces.models import ApiKey
from connect_site.workspaces.scoping import has_role

REQUESTS_A_MINUTE = 1200
MEGABYTE = 2**20
LARGEST_JSON = 2 * MEGABYTE
LARGEST_UPLOAD = 51 * MEGABYTE  # The largest file, and the fields that come with it.


class Key(HttpBearer):
    """The key alone decides. A session that comes with it counts for nothing."""

    def __init__(self, role: str) -> None:
        super().__init__()
        self.role = role

    def __call__(self, request: Any) -> ApiKey:
        if not (key := super().__call__(request)):
            raise HttpError(401, "Send a current API key in the header “Authorization: Bearer KEY”.")
        limits.count("requests with this key", 1, {str(key.pk): REQUESTS_A_MINUTE})
        keys.note_use(key)
        request.user, request.workspace, request.role = key.actor, key.workspace, key.role
        timezone.activate(key.workspace.zone)  # `WorkspaceMiddleware` puts it back.
        if not has_role(request, self.role):
            raise PermissionDenied("Only a key with the manager role can do this.")
        _check_size(request)  # Here, since django-ninja reads the body next.
        return key

    def authenticate(self, request: Any, token: str) -> ApiKey | None:
        return keys.find(token.strip())


def _check_size(request: HttpRequest) -> None:
    upload = request.content_type == "multipart/form-data"
    most, length = LARGEST_UPLOAD if upload else LARGEST_JSON, request.headers.get("Content-Length", "")
    # A body that is sent in chunks states no length.
    if (length.isdecimal() and int(length[:20]) > most) or (not upload and len(request.body) > most):
        raise HttpError(413, f"This request can have at most {most // MEGABYTE} MB.")
