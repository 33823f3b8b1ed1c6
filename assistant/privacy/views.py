from collections.abc import AsyncIterator, Iterator
from uuid import UUID

from asgiref.sync import sync_to_async
from django import forms
from django.contrib import messages
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from assistant.privacy import erasing, exporting
from assistant.privacy.people import Person
from connect_site.workspaces.models import Owned
from connect_site.workspaces.pages import Form, page, refusals_in
from connect_site.workspaces.scoping import MemberRequest, managers_only, owned_or_404
from mail.models import Contact


class EraseForm(Form):
    sure = forms.BooleanField(
        label="I understand that this cannot be undone",
        error_messages={"required": "Tick this box to erase them."},
    )


@managers_only
@require_POST
def export(request: MemberRequest, pk: UUID) -> StreamingHttpResponse:
    person = Person.of(owned_or_404(request, Contact, pk))
    pieces = exporting.export(person, by=request.user)
    return StreamingHttpResponse(
        _one_by_one(pieces) if isinstance(request, ASGIRequest) else pieces,
        content_type="application/zip",
        headers={"Content-Disposition": content_disposition_header(True, exporting.file_name(person))},
    )


@managers_only
def erase(request: MemberRequest, pk: UUID) -> HttpResponse:
    person = Person.of(owned_or_404(request, Contact, pk))
    form = EraseForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_in(form):
            messages.success(request, f"Erased the contact: {erasing.erase(person, by=request.user)}.")
            return redirect("admin:mail_contact_changelist")
    preview = erasing.preview(person)
    context = {
        "title": "Erase a contact",
        "contact": person.contact,
        "preview": preview,
        "kept": [(row._meta.verbose_name, row, _page_of(row)) for row in preview.kept],
        "form": form,
    }
    return page(request, "privacy/erase.html", context)


async def _one_by_one(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read all of a plain iterator before it sent any."""
    following = sync_to_async(lambda: next(pieces, None))
    while (piece := await following()) is not None:
        yield piece


def _page_of(row: Owned) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])
