"""Filters a mail, stores it, threads it and queues it, in one transaction."""

import hashlib
import logging
import re
from dataclasses import replace
from datetime import datetime

from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils import timezone

from mail import bounces, leases, threads
from mail.filters import Drop, Origin, mask_codes, origin, screen
from mail.models import Attachment, Contact, Mailbox, Message, RawMail, Thread
from mail.reading import Address, Letter, read_letter
from mail.rules import rules_for
from mail.terms import Priority, Stage, State

logger = logging.getLogger(__name__)

LONGEST_ADDRESS = 254  # RFC 5321.
# A first guess, so that urgent mail does not wait its turn for triage.
_URGENT = re.compile(r"\b(urgent|emergency|asap|immediately|injur|fraud|chargeback|solicitor|lawyer)", re.I)


def receive(
    mailbox: Mailbox,
    raw: bytes,
    *,
    received_at: datetime | None = None,
    uid: int | None = None,
    fault: str = "",
) -> Message:
    """Takes in one mail. The same mail a second time gives the same message and changes nothing."""
    message = Message(
        workspace=mailbox.workspace,
        mailbox=mailbox,
        received_at=received_at or timezone.now(),
        uid=uid,
        uid_validity=mailbox.uid_validity,
    )
    letter = Letter("", Address(""), "", "")
    try:
        letter = read_letter(raw)
        return _take(message, replace(letter, fault=fault) if fault else letter, raw)
    except (OperationalError, InterfaceError):
        raise  # The database is away, and the mail will be fetched again.
    except Exception:
        logger.exception("A mail for %s could not be stored as read", mailbox)
        # With its sender and subject, where those can be stored, so that the privacy filter still applies.
        sender = letter.sender.address[:LONGEST_ADDRESS]
        unread = Letter(
            hashlib.sha256(raw).hexdigest(),
            Address(sender if sender.isprintable() else ""),
            "".join(filter(str.isprintable, letter.subject[:500])),
            "",
            fault="Connect could not read it",
        )
        message._state.adding, message.thread = True, None
        return _take(message, unread, raw)


@transaction.atomic
def admit(message: Message, letter: Letter, raw: bytes) -> None:
    """Gives a message that passed the filters, or that a person restored, its thread and its turn."""
    source = origin(letter, rules_for(message.workspace))
    _describe(message, letter, source)
    message.thread = _thread_for(message, letter)
    message.state, message.code, message.reason = State.WAITING, "", ""
    if letter.fault:
        message.state, message.code, message.reason = State.FAILED, "unreadable", letter.fault
    message.save()
    RawMail.objects.get_or_create(workspace=message.workspace, message=message, defaults={"content": raw})
    for part in letter.attachments:
        Attachment.objects.create(
            workspace=message.workspace,
            message=message,
            name=part.name,
            content_type=part.content_type,
            content=part.content,
            decoration=part.decoration,
        )
    leases.wake_for(message.thread)


@transaction.atomic
def _take(message: Message, letter: Letter, raw: bytes) -> Message:
    message.identity = letter.identity
    with connection.cursor() as cursor:  # Two of our mailboxes may be fetching the same mail at once.
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int(letter.identity[:15], 16)])
    if known := Message.within(message.workspace).filter(identity=letter.identity).first():
        if known.mailbox == message.mailbox and message.uid:  # Restoring must find it where it is now.
            Message.objects.filter(pk=known.pk).update(uid=message.uid, uid_validity=message.uid_validity)
        return known
    rules = rules_for(message.workspace)
    source = origin(letter, rules)
    thread = threads.find_thread(message.mailbox, source.customer.address, letter)
    answered = bool(
        thread and thread.messages.filter(ours=True, to__contains=[source.customer.address]).exists()
    )
    if drop := screen(letter, rules, in_answered_thread=answered):
        _drop(message, letter, source, drop, raw)
    else:
        admit(message, letter, raw)
    if letter.report:
        bounces.apply(message.workspace, letter.report)
    return message


def _drop(message: Message, letter: Letter, source: Origin, drop: Drop, raw: bytes) -> None:
    if drop.private:
        message.sender, message.subject = letter.sender.address, mask_codes(letter.subject)
    else:
        _describe(message, letter, source)
    message.state, message.code, message.reason = State.DROPPED, drop.code, drop.reason
    message.save()
    if not drop.private:
        RawMail.objects.create(workspace=message.workspace, message=message, content=raw)


def _describe(message: Message, letter: Letter, source: Origin) -> None:
    message.sender, message.sender_name = source.customer.address, source.customer.name
    message.forwarded_by = letter.sender.address if source.forwarded else ""
    message.subject, message.text = letter.subject, letter.text
    message.message_id, message.references = letter.message_id, list(letter.references)
    message.to, message.cc = [one.address for one in letter.to], [one.address for one in letter.cc]


def _thread_for(message: Message, letter: Letter) -> Thread:
    # Locking the contact keeps two mails of one conversation from starting two threads.
    contact, _ = Contact.objects.select_for_update(no_key=True).get_or_create(
        workspace=message.workspace,
        address=message.sender if len(message.sender) <= LONGEST_ADDRESS else "",
        defaults={"name": message.sender_name[:200] if message.sender else "Unknown sender"},
    )
    priority = (
        Priority.URGENT if _URGENT.search(f"{letter.subject}\n{letter.text[:2000]}") else Priority.NORMAL
    )
    thread = threads.find_thread(message.mailbox, contact.address, letter)
    if not thread:
        return Thread.objects.create(
            workspace=message.workspace,
            mailbox=message.mailbox,
            contact=contact,
            subject=threads.bare_subject(letter.subject),
            priority=priority,
        )
    thread = threads.lock(thread)
    thread.priority = priority if thread.stage == Stage.RESOLVED else min(thread.priority, priority)
    thread.stage = Stage.SPAM if thread.stage == Stage.SPAM else Stage.OPEN
    thread.snoozed_until = None
    thread.save(update_fields=["priority", "stage", "snoozed_until"])
    return thread
