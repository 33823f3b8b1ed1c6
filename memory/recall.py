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

    def as_it_stands(self) -> dict[str, object]:
        """Plain values, which a draft keeps even after the rows have changed."""
        return {
            "url": self.row.get_absolute_url(),
            "key": self.row.key,
            "tier": self.row.get_tier_display(),
            "text": self.row.text,
            "tags": self.row.tags,
            "overrode": [Recalled(lost).as_it_stands() for lost in self.overrode],
        }


def recall(mailbox: Mailbox, contact: Contact | None, channel: str = Channel.EMAIL) -> list[Recalled]:
    """What applies to this contact on this mailbox, narrowest first."""
    applies = Q(tier=Tier.WORKSPACE) | Q(channel=channel)
    if not mailbox._state.adding:
        applies |= Q(mailbox=mailbox)
    if contact and not contact._state.adding:
        applies |= Q(contact=contact)
    rows = Memory.within(mailbox.workspace).filter(applies).select_related("mailbox", "contact")
    by_key = (list(group) for _, group in groupby(rows.order_by("key", "-tier"), lambda row: row.key))
    return sorted((Recalled(won, tuple(lost)) for won, *lost in by_key), key=lambda one: -one.row.tier)
