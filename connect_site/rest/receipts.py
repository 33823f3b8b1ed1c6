"""Idempotency-Key: a POST that is sent twice is carried out once."""

import hashlib
import json
from datetime import timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from ninja.errors import HttpError

from connect_site.rest.shapes import In
from connect_site.workspaces.models import Receipt

HEADER = "Idempotency-Key"
LONGEST_NAME = 255
LASTS = timedelta(hours=24)
CLEARED_AT_ONCE = 100


def name_in(request: HttpRequest) -> str:
    name = request.headers.get(HEADER, "")
    if len(name) > LONGEST_NAME:
        raise HttpError(422, f"{HEADER}: Use at most {LONGEST_NAME} characters.")
    return name


def take(request: Any, name: str, values: dict[str, Any]) -> Receipt:
    """A new receipt has no `result`. A second request waits here until the first one's transaction ends."""
    asked = _hashed(json.dumps([request.path, values], sort_keys=True, default=_plain))
    mine = {"workspace": request.workspace, "key": request.auth, "name_hash": _hashed(name)}
    _expired().filter(**mine).delete()
    receipt, _ = Receipt.objects.get_or_create(**mine, defaults={"request_hash": asked})
    if receipt.request_hash != asked:
        raise HttpError(409, f"This {HEADER} was used for a different request. Give each change its own.")
    return receipt


@transaction.atomic
def clear_expired() -> None:
    Receipt.objects.filter(pk__in=_expired().select_for_update(skip_locked=True)[:CLEARED_AT_ONCE]).delete()


def _expired() -> Any:
    return Receipt.objects.filter(created_at__lte=timezone.now() - LASTS)


def _plain(value: object) -> object:
    if isinstance(value, UploadedFile):
        digest = hashlib.sha256()
        for chunk in value.chunks():
            digest.update(chunk)
        value.seek(0)
        return [value.name, digest.hexdigest()]
    return value.given() if isinstance(value, In) else str(value)


def _hashed(text: str) -> str:
    """With a secret, or a short text such as an address could be found again by guessing."""
    return salted_hmac("receipt", ascii(text), algorithm="sha256").hexdigest()
