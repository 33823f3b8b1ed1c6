"""Changing a password, and resetting a forgotten one by mail.

The link leaves through a workspace's mail server, where its managers can read it. So only an account that
opens that workspace and nothing else is given one, and the link dies as soon as that stops being true.
"""

from typing import Any
from uuid import UUID

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.urls import reverse
from django_q.tasks import async_task

from connect_site.errors import Refused
from connect_site.workspaces import limits
from connect_site.workspaces.models import User
from connect_site.workspaces.pages import public_url


class _Tokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        memberships = sorted(user.memberships.values_list("pk", flat=True))
        return f"{super()._make_hash_value(user, timestamp)} {memberships} {user.is_operator}"


def ask_for_reset(email: str, *, client: str) -> None:
    """Ends the same way whether or not the address has an account."""
    limits.RESET.count(email, client)
    if user := User.objects.filter(email=email.lower(), is_active=True).first():
        async_task("autonomy.notices.account_mail.send_reset", user.pk)


def reset_link(user: User, *, through: UUID) -> str | None:
    """A link that may be mailed through that workspace, if this account may have one."""
    token = _Tokens().make_token(user)  # Before the check, so that a membership added meanwhile voids it.
    if user.is_operator or list(user.memberships.values_list("workspace", flat=True)) != [through]:
        return None
    return public_url(reverse("reset-password", args=[user.pk, token]))


def admits(user: User, token: str) -> bool:
    return user.is_active and _Tokens().check_token(user, token)


@transaction.atomic
def reset(user: User, token: str, password: str) -> User:
    user = User.objects.select_for_update(no_key=True).get(pk=user.pk)  # Joining a workspace waits for this.
    if not admits(user, token):
        raise Refused("This link no longer works. Ask for a new one.")
    _set(user, password)
    return user


def change(user: User, *, current: str, password: str, client: str) -> None:
    limits.SIGN_IN.count(user.email, client)
    if not user.check_password(current):
        raise Refused("That is not your current password.")
    limits.SIGN_IN.forgive(user.email, client)
    _set(user, password)


def _set(user: User, password: str) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])
