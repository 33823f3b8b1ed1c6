"""Invitation links. Nobody becomes a member without opening one, so a manager cannot claim an account."""

from datetime import timedelta

from django.core.signing import BadSignature, Signer
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django_q.tasks import async_task

from connect_site.errors import Refused
from connect_site.workspaces.models import Change, Invitation, Membership, User, Workspace
from connect_site.workspaces.pages import public_url

USUAL_DAYS = 7


@transaction.atomic
def invite(workspace: Workspace, email: str, role: str, *, by: User, days: int = USUAL_DAYS) -> Invitation:
    """An earlier invitation to the same address is revoked."""
    email = email.lower()
    if Membership.within(workspace).filter(user__email=email).exists():
        raise Refused(f"{email} is already a member.")
    for earlier in still_open(workspace).filter(email=email):
        revoke(earlier, by=by)
    invitation = Invitation.objects.create(
        workspace=workspace, email=email, role=role, by=by, expires_at=timezone.now() + timedelta(days=days)
    )
    Change.log(workspace, Change.Kind.INVITED, email, f"As {role}", by=by)
    async_task("autonomy.notices.account_mail.send_invitation", invitation.pk)
    return invitation


@transaction.atomic
def revoke(invitation: Invitation, *, by: User) -> None:
    if not still_open(invitation.workspace).filter(pk=invitation.pk).update(revoked_at=timezone.now()):
        raise Refused("This invitation is no longer open.")
    Change.log(invitation.workspace, Change.Kind.REVOKED, invitation.email, by=by)


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    if user.email != invitation.email:
        raise Refused(f"This invitation is for {invitation.email}.")
    if not still_open(invitation.workspace).filter(pk=invitation.pk).update(accepted_at=timezone.now()):
        raise Refused("This invitation is no longer open. Ask a manager for a new one.")
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # See `passwords.reset`.
    Membership.objects.get_or_create(
        workspace=invitation.workspace, user=user, defaults={"role": invitation.role}
    )
    Change.log(invitation.workspace, Change.Kind.JOINED, user.email, f"As {invitation.role}", by=user)


@transaction.atomic
def accept_as_newcomer(invitation: Invitation, *, name: str, password: str) -> User:
    try:
        user = User.objects.create_user(invitation.email, password, name=name)
    except IntegrityError:
        raise Refused("This address already has an account. Sign in to join.") from None
    accept(invitation, user)
    return user


def still_open(workspace: Workspace) -> QuerySet[Invitation]:
    return Invitation.within(workspace).filter(
        accepted_at=None, revoked_at=None, expires_at__gt=timezone.now()
    )


def link(invitation: Invitation) -> str:
    return public_url(reverse("join", args=[_signer().sign(invitation.pk.hex)]))


def find(token: str) -> Invitation | None:
    try:
        return Invitation.objects.select_related("workspace").filter(pk=_signer().unsign(token)).first()
    except BadSignature:
        return None


def _signer() -> Signer:
    return Signer(salt="invitation", sep=".")
