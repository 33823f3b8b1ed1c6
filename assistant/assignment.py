"""Everything about a thread that the agent may look at."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from assistant.writers.written import Turn
from autonomy.gates import Code
from autonomy.terms import Trigger
from connect_site.errors import Refused
from knowledge.models import Record
from knowledge.readers import read_file
from mail.models import Attachment, Message, Thread
from mail.proof import why_unproven
from mail.reading import Attached
from mail.terms import NEED_A_PERSON, State
from mail.threads import bare_subject

MOST_HISTORY = 20
# Nothing was wrong with the mail or its draft.
SETTLED_BY_A_REPLY = (Code.CHANNEL_OFF, Code.NOT_EARNED, Code.SPOT_CHECK, Code.PAUSED)
LARGEST_READ_ATTACHMENT = 10 * 1024 * 1024
LONGEST_ATTACHED_TEXT = 300_000  # Characters in one mail's attachments, all of which triage then reads.
ATTACHMENT_SECONDS = 20  # For all of them, so that a mail never stalls.


@dataclass(frozen=True)
class Assignment:
    thread: Thread  # Need not be saved: a rehearsal's never is.
    subject: str
    text: str
    messages: tuple[Message, ...] = ()  # Empty for old or made-up mail, for which no lookup is asked.
    parts: tuple[str, ...] = ()  # The several messages that `text` joins, when there are several.
    sender_name: str = ""
    forwarded_by: str = ""
    server_warning: str = ""  # One of its messages failed DMARC or is marked as spam.
    posts: tuple[str, ...] = ()  # All that came into the thread through a form, now or earlier.
    only_posted: bool = False  # None of the messages in hand is a mail.
    history: tuple[Turn, ...] = ()
    attachments: tuple[tuple[str, str | None], ...] = ()  # Name and text; None if it could not be read.
    call_notes: tuple[str, ...] = ()
    unsettled: Message | None = None  # An earlier one that still needs a person.
    trigger: Trigger | None = None  # What escalated it.


def assignment_for(thread: Thread, messages: Sequence[Message]) -> Assignment:
    """Several quick messages get one reply."""
    parts = tuple(_said(thread, message) for message in messages)
    unsettled = thread.messages.filter(ours=False, state__in=NEED_A_PERSON).exclude(
        code__in=SETTLED_BY_A_REPLY
    )
    escalated = thread.drafts.filter(messages__in=unsettled).exclude(trigger="").first()
    earlier = thread.messages.exclude(pk__in=[message.pk for message in messages])
    earlier = (
        earlier.exclude(ours=True, state=State.FAILED)
        .exclude(aside=True)
        .order_by("-received_at")[:MOST_HISTORY]
    )
    return Assignment(
        thread=thread,
        subject=messages[0].subject,
        text="\n\n".join(parts),
        messages=() if any(one.state == State.IMPORTED for one in messages) else tuple(messages),
        parts=parts,
        unsettled=unsettled.order_by("received_at").first(),
        trigger=Trigger(escalated.trigger) if escalated else None,
        sender_name=messages[-1].sender_name,
        forwarded_by=next((message.forwarded_by for message in messages if message.forwarded_by), ""),
        server_warning=next(filter(None, (message.server_warning for message in messages)), ""),
        posts=tuple(
            f"{one.sender_name}\n{one.subject}\n{one.text}" for one in thread.messages.filter(posted=True)
        ),
        only_posted=all(message.posted for message in messages),
        history=_history(thread, list(reversed(earlier)), messages),
        attachments=read_attachments(Attachment.objects.filter(message__in=messages)),
        call_notes=thread.contact.recent_call_notes(),
    )


def read_attachments(parts: Iterable[Attachment | Attached]) -> tuple[tuple[str, str | None], ...]:
    deadline, room, read = time.monotonic() + ATTACHMENT_SECONDS, LONGEST_ATTACHED_TEXT, []
    for part in parts:
        if not part.decoration:
            text = _text(part, deadline - time.monotonic(), room)
            room -= len(text or "")
            read.append((part.name or "unnamed", text))
    return tuple(read)


def _history(thread: Thread, earlier: Sequence[Message], in_hand: Sequence[Message]) -> tuple[Turn, ...]:
    """A forged mail joins the real customer's thread, so it must not bring up what they were told."""
    turns = [Turn(message.ours, message.text) for message in earlier]
    records = Record.objects.filter(message__in=earlier).values_list("sentences", flat=True)
    told = {sentence for sentences in records for sentence in sentences}
    if told and any(why_unproven(message, thread.contact.address) for message in in_hand):
        for sentence in sorted(told, key=len, reverse=True):
            turns = [Turn(turn.ours, turn.text.replace(sentence, "")) for turn in turns]
    return tuple(turns)


def _said(thread: Thread, message: Message) -> str:
    """A subject that has changed since the thread began may be all that the customer says."""
    subject = bare_subject(message.subject)
    if subject.lower() in ("", thread.subject.lower()):
        return message.text
    ours = thread.messages.filter(ours=True, subject=f"Re: {subject}")  # A form's reply has its own subject.
    return message.text if ours.exists() else f"{subject}\n\n{message.text}"


def _text(part: Attachment | Attached, seconds: float, room: int) -> str | None:
    """A file that is read in part counts as unread: the photo pasted into it may be the point."""
    if seconds <= 0 or len(part.content) > LARGEST_READ_ATTACHMENT:
        return None
    try:
        document = read_file(part.name, bytes(part.content), seconds=seconds)
    except Refused:
        return None
    return None if document.left_out or len(document.text) > room else document.text
