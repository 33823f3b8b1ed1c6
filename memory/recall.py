from dataclasses import dataclass
from itertools import groupby

from django.db.models import Q

from mail.models import Contact, Mailbox
from mail.terms import Channel
from memory.models import Memory, Tier


@dataclass(frozen=True)
class Recalled:
    """The row that won a key, and the wider rows that it overrode."""

    row: Memory
    overrode: tuple[Memory, ...] = ()


def recall(mailbox: Mailbox, contact: Contact | None, channel: str = Channel.EMAIL) -> list[Recalled]:
    """What applies to this contact on this mailbox, narrowest first."""
    applies = Q(tier=Tier.WORKSPACE) | Q(channel=channel) | Q(mailbox=mailbox)
    if contact and not contact._state.adding:
        applies |= Q(contact=contact)
    rows = Memory.within(mailbox.workspace).filter(applies).select_related("mailbox", "contact")
    by_key = (list(group) for _, group in groupby(rows.order_by("key", "-tier"), lambda row: row.key))
    return sorted((Recalled(won, tuple(lost)) for won, *lost in by_key), key=lambda one: -one.row.tier)
