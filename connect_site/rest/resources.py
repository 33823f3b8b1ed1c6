"""The router of everything that an API key opens."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import Http404, HttpRequest
from ninja import Router
from ninja.errors import HttpError

from connect_site.rest import receipts
from connect_site.rest.admission import Key
from connect_site.rest.errors import LONGEST_NAME
from connect_site.rest.paging import Paging
from connect_site.rest.shapes import In, Out
from connect_site.workspaces.models import Role

View = Callable[..., Any]


class Resource(Router):
    """A view that changes something returns the record. It runs in a transaction, and once for a receipt."""

    def __init__(self, title: str, role: str = Role.STAFF) -> None:
        super().__init__(auth=Key(role), tags=[title])

    def add_api_operation(self, path: str, methods: list[str], view_func: View, **options: Any) -> None:
        response = options["response"]
        [shape] = response.values() if isinstance(response, dict) else [response]
        view = view_func if methods == ["GET"] else _changing(view_func, shape)
        super().add_api_operation(path, methods, _strict(view), **options)


def _strict(view: View) -> View:
    """A mistyped filter would list everything, and a mistyped `internal` would publish a file."""

    @wraps(view)
    def checked(request: HttpRequest, **values: Any) -> Any:
        files = {name for name, value in values.items() if isinstance(value, UploadedFile)}
        unknown = set(request.GET) - _fields(values, Paging)
        if files:
            unknown |= (set(request.POST) - _fields(values, In)) | (set(request.FILES) - files)
        if unknown:
            raise ValidationError({min(unknown)[:LONGEST_NAME]: "This route has no such parameter."})
        if several := [name for name in files if len(request.FILES.getlist(name)) > 1]:
            raise ValidationError({several[0]: "Send one file in each request."})
        return view(request, **values)

    return checked


def _fields(values: dict[str, Any], kind: type[In]) -> set[str]:
    return {name for value in values.values() if isinstance(value, kind) for name in type(value).model_fields}


def _changing(view: View, shape: type[Out] | None) -> View:
    @wraps(view)
    def changing(request: Any, **values: Any) -> Any:
        if name := receipts.name_in(request) if request.method == "POST" else "":
            receipts.clear_expired()
        with transaction.atomic():
            receipt = receipts.take(request, name, values) if name else None
            if shape and receipt and receipt.result:
                try:
                    return shape.load(request.workspace, receipt.result)
                except Http404:
                    raise HttpError(410, "This was done before, and its record has been deleted.") from None
            record = view(request, **values)
            if receipt:
                receipt.result = record.pk
                receipt.save(update_fields=["result"])
            return shape.load(request.workspace, record.pk) if shape else None

    return changing
