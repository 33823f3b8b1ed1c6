"""The workspace that `connect-mail rehearse` works in, and deletes afterwards."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from assistant.rehearsals.rehearsing import ADDRESS
from autonomy.models import Policy
from connect_site.workspaces.models import Workspace
from mail.models import Mailbox

ABANDONED_AFTER = timedelta(days=2)


@contextmanager
def throwaway_mailbox(address: str = ADDRESS) -> Iterator[Mailbox]:
    """The one mailbox of a new workspace with auto-send on, all of which is deleted afterwards."""
    workspace = Workspace.objects.create(name="", slug=uuid.uuid4().hex, kind=Workspace.Kind.THROWAWAY)
    try:
        Policy.objects.create(workspace=workspace, auto_send_email=True)
        yield Mailbox.objects.create(workspace=workspace, address=address.lower(), connected=False)
    finally:
        workspace.delete()


def sweep() -> None:
    """Deletes what a rehearsal that was killed has left."""
    Workspace.objects.filter(
        kind=Workspace.Kind.THROWAWAY, created_at__lt=timezone.now() - ABANDONED_AFTER
    ).delete()
