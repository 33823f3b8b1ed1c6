"""django-ninja's root, changed so that nothing under it answers with a page of Django's."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import HttpError
from ninja.operation import Operation

from connect_site.rest import errors
from connect_site.rest.openapi import Description

View = Callable[..., HttpResponseBase]


class Root(NinjaAPI):
    def on_exception(self, request: HttpRequest, exc: Any) -> Any:
        return errors.answer(request, exc)

    @cached_property
    def urls(self) -> Any:
        routes, app, namespace = super().urls
        patterns: list[Any] = [*routes, re_path("", _unknown, name="unknown")]
        for pattern in patterns:
            pattern.callback = _in_one_shape(_unknown if pattern.name == "api-root" else pattern.callback)
        return patterns, app, namespace

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **where: Any) -> Any:
        return self._description

    @cached_property
    def _description(self) -> Description:
        """Anybody may ask for it, and it is slow to make."""
        return Description(self, self.get_root_path({}))


def _unknown(request: HttpRequest) -> HttpResponseBase:
    raise HttpError(404, "There is no such route, or an id in it is no UUID. /api/v1/docs lists the routes.")


def _in_one_shape(view: View) -> View:
    @csrf_exempt  # The routes that take a session check the token themselves.
    @wraps(view)
    def answering(request: HttpRequest, **named: Any) -> HttpResponseBase:
        try:
            response = view(request, **named)
        except Exception as error:
            response = errors.answer(request, error)
        if response.status_code == 405:
            allowed = ", ".join(sorted(response["Allow"].split(", ")))
            response = errors.answer(request, HttpError(405, f"This route takes {allowed}."))
            response["Allow"] = allowed
        response.setdefault("Cache-Control", "no-store")
        return response

    return answering
