"""API keys. Each acts as a user of its own, who is in no workspace and cannot sign in."""

import hashlib
import secrets
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from connect_site.errors import Refused
from connect_site.workspaces.models import ApiKey, Change, User, Workspace

PREFIX = "connect_"  # So that a scanner of leaked secrets can know one.
USE_NOTED_EVERY = timedelta(minutes=1)


@transaction.atomic
def make(workspace: Workspace, name: str, role: str, *, by: User) -> tuple[ApiKey, str]:
    """The key and its secret, of which only a hash is kept."""
    Workspace.objects.select_for_update(no_key=True).get(pk=workspace.pk)  # A double click makes one key.
    if live(workspace).filter(name=name).exists():
        raise Refused(f"A key called “{name}” is in use. Choose another name, or revoke that key first.")
    secret = PREFIX + secrets.token_hex(32)
    actor = User.objects.create_user(
        f"{uuid4().hex}@key.invalid", name=f"{name} (API key)", is_key=True, is_active=False
    )
    key = ApiKey.objects.create(
        workspace=workspace,
        name=name,
        role=role,
        secret_hash=_hashed(secret),
        ending=secret[-4:],
        actor=actor,
        by=by,
    )
    Change.log(workspace, Change.Kind.KEY_MADE, "", _described(key), by=by)
    return key, secret


@transaction.atomic
def revoke(key: ApiKey, *, by: User) -> None:
    if not live(key.workspace).filter(pk=key.pk).update(revoked_at=timezone.now()):
        raise Refused("Somebody has just revoked this key.")
    Change.log(key.workspace, Change.Kind.KEY_REVOKED, "", _described(key), by=by)


def live(workspace: Workspace) -> QuerySet[ApiKey]:
    return ApiKey.within(workspace).filter(revoked_at=None)


def find(secret: str) -> ApiKey | None:
    found = ApiKey.objects.filter(secret_hash=_hashed(secret), revoked_at=None)
    return found.select_related("workspace", "actor").first()


def note_use(key: ApiKey) -> None:
    now = timezone.now()
    if not key.last_used_at or key.last_used_at < now - USE_NOTED_EVERY:
        ApiKey.objects.filter(pk=key.pk).update(last_used_at=now)


def _described(key: ApiKey) -> str:
    return f"{key.name} ({key.role}, ends in {key.ending})"


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()  # 256 random bits need no slow hash.
