"""The OpenAPI document, with what all routes share added to each."""

from typing import Any

from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.security import SessionAuth

from connect_site.rest import receipts
from connect_site.rest.errors import Error
from connect_site.workspaces.models import Role

ERRORS = {
    400: "`refused`: it cannot be done, and the message says why. `invalid`: the body cannot be read.",
    401: "`wrong_key`: the key is missing, wrong or revoked.",
    403: "`forbidden`: the key may not do this.",
    404: "`not_found`: this workspace has no such record.",
    409: "`conflict`: the record has changed, or the Idempotency-Key was used for another request.",
    410: "`gone`: the request was carried out before, and its record has since been deleted.",
    413: "`too_large`",
    422: "`invalid`: the message names the field.",
    429: "`too_many`: wait for the seconds in Retry-After.",
    500: "`server_error`",
    503: "`unavailable`: the database did not answer.",
}
ONLY_FOR = {409: ("POST", "PATCH", "DELETE"), 410: ("POST",)}
RETRY_AFTER = {"Retry-After": {"required": True, "schema": {"type": "integer"}}}
IDEMPOTENCY_KEY = {
    "in": "header",
    "name": receipts.HEADER,
    "description": "Any text that is new for each change. A retry with the same text changes nothing more.",
    "schema": {"type": "string", "maxLength": receipts.LONGEST_NAME},
}
BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
DOWNLOAD = {"responses": {200: {"content": BINARY}}}


class Description(OpenAPISchema):
    def methods(self, operations: list[Operation]) -> dict[str, Any]:
        """Without the routes of Connect's own pages, which no key opens."""
        return super().methods(
            [one for one in operations if not isinstance(one.auth_callbacks[0], SessionAuth)]
        )

    def operation_details(self, operation: Operation) -> dict[str, Any]:
        details, [method] = super().operation_details(operation), operation.methods
        details["summary"] = details["summary"].capitalize()
        content = {"application/json": {"schema": self._create_ref_schema(Error)}}
        for status, words in ERRORS.items():
            if method in ONLY_FOR.get(status, [method]):
                details["responses"][status] = {"description": words, "content": content}
        details["responses"][429]["headers"] = RETRY_AFTER
        if method == "POST":
            details["parameters"].append(IDEMPOTENCY_KEY)
        if getattr(operation.auth_callbacks[0], "role", "") == Role.MANAGER:
            details["summary"] += " (manager keys only)"
        return details
