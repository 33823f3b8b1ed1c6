"""What every page that is not an admin page shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from connect_site.errors import Refused


def page(request: HttpRequest, template: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
    """Renders a page in the admin's shell, with its sidebar."""
    return render(request, template, admin.site.each_context(request) | context, status=status)


def public_url(path: str) -> str:
    """The address of a page, for a link that leaves the browser."""
    return settings.CONNECT_URL + path


@contextmanager
def reporting(request: HttpRequest, done: str = "") -> Iterator[None]:
    """Tells the user that the change was made, or why it was refused."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        if done:
            messages.success(request, done)


@contextmanager
def refusals_in(form: forms.BaseForm) -> Iterator[None]:
    """Shows a refusal on the form, which keeps what was typed."""
    try:
        yield
    except Refused as refusal:
        form.add_error(None, str(refusal))


def client_of(request: HttpRequest) -> str:
    return request.META.get("REMOTE_ADDR", "")


class Form(forms.Form):
    template_name = "form.html"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
