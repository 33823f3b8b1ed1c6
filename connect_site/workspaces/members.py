from itertools import count

from django.db import transaction
from django.utils.text import slugify
from django_q.tasks import async_task

from connect_site.errors import Refused
from connect_site.workspaces import invitations
from connect_site.workspaces.models import Change, Membership, Role, User, Workspace


@transaction.atomic
def create_workspace(name: str, time_zone: str, *, manager: User) -> Workspace:
    stem = slugify(name)[:40] or "workspace"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Workspace.objects.filter(slug=slug).exists())
    workspace = Workspace.objects.create(name=name, slug=slug, time_zone=time_zone)
    Membership.objects.create(workspace=workspace, user=manager, role=Role.MANAGER)
    return workspace


@transaction.atomic
def set_role(membership: Membership, role: str, *, by: User) -> None:
    if _locked(membership).role == role:
        return
    if role != Role.MANAGER:
        _step_down(membership, by)
    Membership.objects.filter(pk=membership.pk).update(role=role)
    Change.log(membership.workspace, Change.Kind.ROLE, membership.user.email, f"Now {role}", by=by)


@transaction.atomic
def remove(membership: Membership, *, heir: User, by: User) -> None:
    """`heir` takes over the member's threads and open follow-ups."""
    workspace, leaver = membership.workspace, membership.user
    _step_down(_locked(membership), by)
    if not Membership.within(workspace).filter(user=heir).exclude(user=leaver).exists():
        raise Refused("Hand their work to somebody who stays in the workspace.")
    membership.delete()
    Change.log(workspace, Change.Kind.REMOVED, leaver.email, f"Their work went to {heir}", by=by)
    async_task("autonomy.notices.handover.hand_over", workspace.pk, leaver.pk, heir.pk)


def _locked(membership: Membership) -> Membership:
    # Two managers who demote each other at the same moment would each see the other stay.
    Workspace.objects.select_for_update(no_key=True).get(pk=membership.workspace_id)
    if not (current := Membership.objects.filter(pk=membership.pk).first()):
        raise Refused("Somebody has just removed this member.")
    return current


def _step_down(membership: Membership, by: User) -> None:
    managers = Membership.within(membership.workspace).filter(role=Role.MANAGER, user__is_active=True)
    if not managers.exclude(pk=membership.pk).exists():
        raise Refused("A workspace needs at least one manager. Make somebody else a manager first.")
    # They have seen these links, and could come back in through one.
    for invitation in invitations.still_open(membership.workspace).filter(by=membership.user):
        invitations.revoke(invitation, by=by)
