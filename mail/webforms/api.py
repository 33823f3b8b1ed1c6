"""Posts from a business's own server."""

from typing import Any
from uuid import UUID, uuid4

from ninja import Router, Schema, Status
from ninja.errors import HttpError
from ninja.security import HttpBearer

from connect_site.rest import receipts
from mail.models import WebForm
from mail.webforms import keys, posting
from mail.webforms.fields import PostForm, check_size


class Posted(Schema):
    email: str
    message: str
    name: str | None = None
    subject: str | None = None
    website: str | None = None


class Accepted(Schema):
    id: UUID


class FormKey(HttpBearer):
    def __call__(self, request: Any) -> WebForm:
        if not (form := super().__call__(request)):
            raise HttpError(401, "Send this form's current key in the header “Authorization: Bearer KEY”.")
        if not form.open:
            raise HttpError(403, "This form is switched off. A manager can open it again.")
        check_size(request)
        return form

    def authenticate(self, request: Any, token: str) -> WebForm | None:
        form = WebForm.objects.filter(pk=request.resolver_match.kwargs["form"]).first()
        return form if form and keys.admits(form, token.strip()) else None


router = Router(auth=FormKey(), tags=["Contact forms"])


@router.post("/{uuid:form}/messages", response={202: Accepted}, url_name="form-post")
def post_to_form(request: Any, form: UUID, posted: Posted) -> Status:
    """Takes the form's own key, which can do nothing else, in place of an API key."""
    typed = PostForm(posted.model_dump())
    if not typed.is_valid():
        raise HttpError(422, " ".join(f"{name}: {faults[0]}" for name, faults in typed.errors.items()))
    once = receipts.name_in(request) or uuid4().hex
    try:
        message = posting.take(request.auth, typed.post(), once=f"api {once}", client=None)
    except posting.KeyReused as refusal:
        raise HttpError(409, str(refusal)) from None
    return Status(202, {"id": message.pk})
