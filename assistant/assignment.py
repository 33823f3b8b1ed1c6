"""Everything about a thread that the agent may look at."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assistant.writers.written import Turn
from connect_site.errors import Refused
from knowledge.readers import text_of
from mail.models import Attachment, Message, Thread
from mail.reading import Attached
from mail.terms import State

MOST_HISTORY = 20
LARGEST_READ_ATTACHMENT = 1024 * 1024


@dataclass(frozen=True)
class Assignment:
    thread: Thread  # Need not be saved: a rehearsal's never is.
    subject: str
    text: str
    sender_name: str = ""
    forwarded_by: str = ""
    history: tuple[Turn, ...] = ()
    attachments: tuple[tuple[str, str | None], ...] = ()  # Name and text; None if it could not be read.
    call_notes: tuple[str, ...] = ()


def assignment_for(thread: Thread, messages: Sequence[Message]) -> Assignment:
    """Several quick messages are read as one."""
    earlier = thread.messages.exclude(pk__in=[message.pk for message in messages])
    earlier = earlier.exclude(ours=True, state=State.FAILED).order_by("-received_at")[:MOST_HISTORY]
    return Assignment(
        thread=thread,
        subject=messages[0].subject,
        text="\n\n".join(message.text for message in messages),
        sender_name=messages[-1].sender_name,
        forwarded_by=next((message.forwarded_by for message in messages if message.forwarded_by), ""),
        history=tuple(Turn(message.ours, message.text) for message in reversed(earlier)),
        attachments=read_attachments(Attachment.objects.filter(message__in=messages)),
        call_notes=tuple(thread.contact.calls.order_by("-created_at").values_list("notes", flat=True)[:10]),
    )


def read_attachments(parts: Iterable[Attachment | Attached]) -> tuple[tuple[str, str | None], ...]:
    return tuple((part.name or "unnamed", _text(part)) for part in parts if not part.decoration)


def _text(part: Attachment | Attached) -> str | None:
    try:
        small = len(part.content) <= LARGEST_READ_ATTACHMENT
        return text_of(part.name, bytes(part.content)) if small else None
    except Refused:
        return None
