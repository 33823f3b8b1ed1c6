"""The task that passes a removed member's work on, so that its notices still reach somebody."""

from uuid import UUID

from autonomy.models import FollowUp
from connect_site.workspaces.models import Membership, Role
from mail.models import Thread


def hand_over(workspace: UUID, leaver: UUID, heir: UUID) -> None:
    members = Membership.objects.filter(workspace=workspace).order_by("created_at")
    # The heir may have been removed too while this waited.
    if taker := members.filter(user=heir).first() or members.filter(role=Role.MANAGER).first():
        Thread.objects.filter(workspace=workspace, owner=leaver).update(owner=taker.user_id)
        FollowUp.objects.filter(workspace=workspace, owner=leaver, done_at=None).update(owner=taker.user_id)
