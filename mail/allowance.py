from django.utils import timezone

from connect_site.workspaces.models import Workspace
from mail.models import Intake, Message
from mail.terms import State


def allowance_is_spent(workspace: Workspace) -> bool:
    """Whether the workspace has taken in all the mail that it may work on its own day."""
    midnight = timezone.localtime(timezone=workspace.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    today = Message.within(workspace).filter(ours=False, created_at__gte=midnight)
    worked = today.exclude(state__in=[State.DROPPED, State.IMPORTED])
    return worked.count() >= Intake.of(workspace).daily_allowance
