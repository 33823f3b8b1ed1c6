"""A mailbox's imported history, read a mail at a time."""

from django.db.models import F, Q, QuerySet

from assistant.models import Rehearsal
from assistant.rehearsals.found import Found
from mail.models import Message, RawMail
from mail.terms import State


def messages(rehearsal: Rehearsal) -> QuerySet[Message]:
    """With those that the filters dropped as they were imported."""
    dropped = Q(state=State.DROPPED, received_at__lt=F("mailbox__reads_from"))
    return Message.within(rehearsal.workspace).filter(
        Q(state=State.IMPORTED) | dropped, mailbox=rehearsal.mailbox_id, created_at__lte=rehearsal.created_at
    )


def next_mail(rehearsal: Rehearsal) -> Found | None:
    left = messages(rehearsal).order_by("received_at", "pk")
    if at := rehearsal.last_message_at:
        left = left.filter(received_at__gte=at).exclude(received_at=at, pk__lte=rehearsal.last_message)
    if not (message := left.first()):
        return None
    raw = RawMail.objects.filter(message=message).values_list("content", flat=True).first()
    moves = {
        "position": rehearsal.position + 1,
        "last_message_at": message.received_at,
        "last_message": message.pk,
    }
    return Found(moves, None if raw is None else bytes(raw), message)
