"""What the writer never sees, and who the customer is."""

from mail.filters.relays import Origin, origin
from mail.filters.rules import Drop, Rules
from mail.filters.screening import screen
from mail.filters.security import mask_codes

__all__ = ["Drop", "Origin", "Rules", "mask_codes", "origin", "screen"]
