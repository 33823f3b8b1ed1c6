from dataclasses import dataclass, field
from typing import Any

from mail.models import Message


@dataclass(frozen=True)
class Found:
    """The next mail of an upload or of a history."""

    moves: dict[str, Any] = field(default_factory=dict)  # The rehearsal's fields, once it is past this mail.
    raw: bytes | None = None  # None for the rest of a mail that is too large, or one that kept no body.
    message: Message | None = None  # From a history.
