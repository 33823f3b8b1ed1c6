from django.utils import timezone

from connect_site.workspaces.models import Workspace
from mail.models import Intake, Message
from mail.models.threads import WORKED
from mail.terms import OVER_ALLOWANCE, State


def allowance_is_spent(workspace: Workspace) -> bool:
    """Whether the workspace has taken in all the mail that it may work on its own day."""
    return allowance_left(workspace) == 0


def allowance_left(workspace: Workspace) -> int:
    midnight = timezone.localtime(timezone=workspace.zone).replace(hour=0, minute=0, second=0, microsecond=0)
    today = Message.within(workspace).filter(WORKED, created_at__gte=midnight)
    put_off = today.filter(state=State.WAITING, code=OVER_ALLOWANCE)
    return max(0, Intake.of(workspace).daily_allowance - today.count() + put_off.count())
