"""The rows that say how an installation stands. Each set is read from an index, however much mail is kept."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from autonomy.models import Outgoing
from connect_site.runtime.health import held_locks
from connect_site.workspaces.models import Workspace
from mail import leases
from mail.fetcher import lock_key
from mail.models import Mailbox, Message


def workspaces() -> QuerySet[Workspace]:
    return Workspace.objects.exclude(kind=Workspace.Kind.THROWAWAY).order_by("slug")


def mailboxes() -> QuerySet[Mailbox]:
    return Mailbox.objects.filter(connected=True, workspace__in=workspaces())


def unwatched_mailboxes() -> QuerySet[Mailbox]:
    held = set(held_locks())
    ids = mailboxes().values_list("pk", flat=True)
    return mailboxes().filter(pk__in=[pk for pk in ids if lock_key(pk) not in held])


def waiting() -> QuerySet[Message]:
    return leases.unworked()


def outbox() -> QuerySet[Outgoing]:
    return Outgoing.objects.filter(status__in=[Outgoing.Status.QUEUED, Outgoing.Status.SENDING])


def seconds_since(moment: datetime | None) -> float:
    return max((timezone.now() - moment).total_seconds(), 0) if moment else 0
