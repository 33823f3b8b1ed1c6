"""The tasks that mail an invitation or a password link."""

import logging
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from autonomy.notices.posting import post
from connect_site.runtime.pause import is_paused
from connect_site.runtime.tasks import queue
from connect_site.workspaces import invitations, passwords
from connect_site.workspaces.models import Invitation, Membership
from mail.composing import one_line
from mail.smtp import Deferred, NotSent

logger = logging.getLogger(__name__)

RETRY_MINUTES = (1, 5, 15, 60)


def send_invitation(pk: UUID, attempt: int = 0) -> None:
    row = Invitation.objects.filter(pk=pk, mailed_at=None)
    if not (invitation := row.first()) or not invitation.is_open:
        return
    if _put_off("send_invitation", pk, attempt):
        return
    workspace = invitation.workspace
    context = {
        "invitation": invitation,
        "by": one_line(str(invitation.by)),
        "link": invitations.link(invitation),
    }
    try:
        with timezone.override(workspace.zone):
            post(
                workspace, invitation.email, f"Join {workspace} on Connect", "notices/invitation.txt", context
            )
    except NotSent as trouble:
        row.update(mail_error=str(trouble)[:500])
        _retry("send_invitation", pk, attempt, trouble)
    else:
        row.update(mailed_at=timezone.now(), mail_error="")


def send_reset(user_pk: UUID, attempt: int = 0) -> None:
    if _put_off("send_reset", user_pk, attempt):
        return
    troubles = []
    for member in Membership.objects.filter(user=user_pk).order_by("created_at"):
        context = {
            "email": member.user.email,
            "link": passwords.reset_link(member.user, through=member.workspace_id),
            "hours": settings.PASSWORD_RESET_TIMEOUT // 3600,
        }
        try:
            post(member.workspace, member.user.email, "Your Connect password", "notices/reset.txt", context)
        except NotSent as trouble:
            logger.warning("No password mail went to %s: %s", member.user.email, trouble)
            troubles.append(trouble)
        else:
            return
    if troubles:
        _retry("send_reset", user_pk, attempt, troubles[0])


def _put_off(task: str, pk: UUID, attempt: int) -> bool:
    """The pause after a restore costs no attempt, however long it lasts."""
    if paused := is_paused():
        queue(f"{__name__}.{task}", pk, attempt, delay=timedelta(minutes=1))
    return paused


def _retry(task: str, pk: UUID, attempt: int, trouble: NotSent) -> None:
    if isinstance(trouble, Deferred) and attempt < len(RETRY_MINUTES):
        queue(f"{__name__}.{task}", pk, attempt + 1, delay=timedelta(minutes=RETRY_MINUTES[attempt]))
