"""Signs in with a mailbox's grant (XOAUTH2), and keeps its tokens fresh."""

import time
from collections.abc import Callable
from datetime import timedelta

from django.db import InterfaceError, OperationalError, connection
from django.utils import timezone

from connect_site.errors import Refused
from connect_site.runtime.advisory import locked
from mail.connecting import oauth
from mail.connecting.lines import quoted
from mail.connecting.providers import provider_of
from mail.models import Grant, Mailbox

REFRESH_AHEAD = timedelta(minutes=5)
PATIENCE_SECONDS = 30  # With a database that went away while we held the only copy of a refresh token.


class TokenRefused(Exception):
    """With the mail server's words."""


class SignInNeeded(Refused):
    def __init__(self, mailbox: Mailbox, *, again: bool) -> None:
        name = provider_of(mailbox).name
        self.action = "Sign in again" if again else "Sign in"
        cause = f"{name} no longer lets Connect in" if again else f"Nobody has signed in to {name} yet"
        super().__init__(f"{cause}. {self.action} on the mailbox's page.")


def sign_in(mailbox: Mailbox, server: str, present: Callable[[bytes], None]) -> None:
    """`present` gives the credentials to the server, and raises `TokenRefused` if it will not have them."""
    token = ""
    for _ in range(2):
        token = access_token(mailbox, refused=token)
        try:
            return present(f"user={mailbox.login}\1auth=Bearer {token}\1\1".encode())
        except TokenRefused as refusal:
            said = quoted(refusal)
    raise Refused(
        f"{server} refused the sign-in ({said}). Check that IMAP and SMTP are on for {mailbox.login}, "
        "and that it was the account chosen when signing in."
    )


def access_token(mailbox: Mailbox, *, refused: str = "") -> str:
    """Not for use inside a transaction, whose rollback would lose a new refresh token."""
    seen = grant_of(mailbox)
    if seen.access_token != refused and seen.expires_at - REFRESH_AHEAD > timezone.now():
        return seen.access_token
    with locked(f"grant {mailbox.pk}"):
        grant = grant_of(mailbox)
        if grant.expires_at != seen.expires_at:  # Another worker refreshed it while we waited.
            return grant.access_token
        try:
            return _refresh(mailbox, grant)
        except oauth.GrantEnded as error:
            unchanged = Grant.objects.filter(pk=grant.pk, expires_at=grant.expires_at)
            unchanged.update(revoked=True, access_token="", refresh_token="")
            raise SignInNeeded(mailbox, again=True) from error
        except Refused:
            if grant.access_token == refused or grant.expires_at <= timezone.now():
                raise
            return grant.access_token


def grant_of(mailbox: Mailbox) -> Grant:
    grant = Grant.objects.filter(mailbox=mailbox.pk).first()
    if not grant or grant.revoked or grant.given_for != oauth.purpose(mailbox):
        raise SignInNeeded(mailbox, again=bool(grant))
    return grant


def _refresh(mailbox: Mailbox, grant: Grant) -> str:
    answer = oauth.app_of(mailbox).ask(grant_type="refresh_token", refresh_token=grant.refresh_token)
    until = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            # Revoked is cleared, since a worker that got in when our lock was lost had the spent token.
            Grant.objects.filter(pk=grant.pk).update(
                access_token=answer.access_token,
                refresh_token=answer.refresh_token or grant.refresh_token,
                expires_at=answer.expires_at(),
                revoked=False,
            )
            return answer.access_token
        except (OperationalError, InterfaceError):
            if time.monotonic() > until:
                raise
            connection.close()
            time.sleep(0.5)
