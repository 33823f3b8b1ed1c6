"""The API's one shape of error."""

from django.core import exceptions
from django.core.signals import got_request_exception
from django.db import IntegrityError, InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.utils.log import log_response
from ninja import Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError
from psycopg.errors import ForeignKeyViolation, UniqueViolation

from connect_site.errors import Refused, TooMany

MOST_FAULTS = 5
LONGEST_NAME = 60
CODES = {
    401: "wrong_key",
    403: "forbidden",
    404: "not_found",
    405: "wrong_method",
    409: "conflict",
    410: "gone",
    413: "too_large",
}


class Fault(Schema):
    code: str
    message: str


class Error(Schema):
    error: Fault


def answer(request: HttpRequest, error: Exception) -> HttpResponse:
    status, code, message = _described(error)
    response = JsonResponse({"error": {"code": code, "message": message}}, status=status)
    if isinstance(error, TooMany):
        response["Retry-After"] = error.seconds
    if code == "wrong_key":
        response["WWW-Authenticate"] = "Bearer"
    if status >= 500:
        got_request_exception.send(sender=None, request=request)
        reason = response.reason_phrase
        log_response("%s: %s", reason, request.path, response=response, request=request, exception=error)
    return response


def _described(error: BaseException) -> tuple[int, str, str]:
    match error:
        case AuthenticationError():
            return 401, "signed_out", "Sign in first."
        case exceptions.PermissionDenied():
            return 403, "forbidden", str(error)
        case Http404():
            return 404, "not_found", "There is no such record."
        case ValidationError():
            return _invalid([(_field(fault["loc"]), fault["msg"]) for fault in error.errors])
        case exceptions.ValidationError():
            by_field = error.update_error_dict({}).items()
            return _invalid([(name, faults[0].messages[0]) for name, faults in by_field])
        case exceptions.RequestDataTooBig():
            return 413, "too_large", "The request is too large."
        case HttpError() if isinstance(error.__cause__, exceptions.RequestDataTooBig):
            return _described(error.__cause__)
        case HttpError() if error.status_code == 400:
            return 400, "invalid", "The body cannot be read. Send JSON, in UTF-8."
        case HttpError():
            return error.status_code, CODES.get(error.status_code, "invalid"), error.message
        case MultiPartParserError() | exceptions.SuspiciousOperation() | exceptions.BadRequest():
            return 400, "invalid", "The request is malformed, or has too many fields."
        case TooMany():
            return 429, "too_many", str(error)
        case Refused():
            return 400, "refused", str(error)
        case IntegrityError() if isinstance(error.__cause__, UniqueViolation | ForeignKeyViolation):
            return 409, "conflict", "Somebody changed the same record at the same moment. Read it again."
        case OperationalError() | InterfaceError():
            return 503, "unavailable", "The database did not answer. Try again in a moment."
    return 500, "server_error", "Connect failed with an error, which is in its log."


def _field(place: tuple[str | int, ...]) -> str:
    return next(part for part in reversed(place) if isinstance(part, str))[:LONGEST_NAME]


def _invalid(faults: list[tuple[str, str]]) -> tuple[int, str, str]:
    lines = (
        f"{name}: {words.removeprefix('Value error, ').rstrip('.')}.".removeprefix("__all__: ")
        for name, words in faults[:MOST_FAULTS]
    )
    return 422, "invalid", " ".join(lines)
