"""Filters a mail, stores it, threads it and queues it, in one transaction."""

import hashlib
import logging
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Q
from django.utils import timezone

from mail import bounces, leases, storing, threads
from mail.contacting import restrict
from mail.filters import Drop, Origin, dmarc_is_customers, is_unsubscribe, mask_codes, origin, screen
from mail.models import Contact, Mailbox, Message, RawMail, Restriction, Thread
from mail.reading import Address, Letter, read_letter
from mail.rules import rules_for
from mail.terms import Dmarc, Priority, Stage, State
from mail.urgency import sounds_urgent

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Arrival:
    """What the server says of a mail."""

    received_at: datetime | None = None
    uid: int | None = None
    uid_validity: int | None = None
    fault: str = ""  # Why only its headers are given.
    history: bool = False  # It is from before Connect, so it is kept and not worked.

    def message(self, mailbox: Mailbox) -> Message:
        return Message(
            workspace=mailbox.workspace,
            mailbox=mailbox,
            received_at=self.received_at or timezone.now(),
            uid=self.uid,
            uid_validity=self.uid_validity,
            state=State.IMPORTED if self.history else State.WAITING,
        )


def receive(mailbox: Mailbox, raw: bytes, *, received_at: datetime | None = None) -> Message:
    """Takes in one mail. The same mail a second time gives the same message and changes nothing."""
    return take_in(mailbox, raw, Arrival(received_at))


def take_in(mailbox: Mailbox, raw: bytes, arrival: Arrival) -> Message:
    letter = Letter("", Address(""), "", "")
    try:
        letter = read_letter(raw)
        return _take(arrival.message(mailbox), replace(letter, fault=arrival.fault or letter.fault), raw)
    except (OperationalError, InterfaceError):
        raise  # The database is away, and the mail will be fetched again.
    except Exception:
        logger.exception("A mail for %s could not be stored as read", mailbox)
        # With its sender and subject, where those can be stored, so that the privacy filter still applies.
        sender = letter.sender.address[: storing.LONGEST_ADDRESS]
        unread = Letter(
            hashlib.sha256(raw).hexdigest(),
            Address(sender if sender.isprintable() else ""),
            "".join(filter(str.isprintable, letter.subject[:500])),
            "",
            marks=letter.marks,
            fault="Connect could not read it",
        )
        return _take(arrival.message(mailbox), unread, raw)


def take_post(message: Message, letter: Letter, raw: bytes, *, caught: Drop | None) -> Message:
    """Takes in what a form or an API key posted. `caught` drops it even if the filters pass it."""
    return _take(message, letter, raw, caught)


@transaction.atomic
def admit(message: Message, letter: Letter, raw: bytes, source: Origin) -> None:
    """Gives a message that passed the filters, or that a person restored, its thread and its turn."""
    source = Origin(letter.sender) if message.posted else source
    _describe(message, letter, source)
    contact = storing.locked_contact(message.workspace, source.customer)
    found = _related(message, contact.address, letter)
    message.thread = thread = (
        threads.joined(found) if found else storing.new_thread(message, letter, contact, stage=Stage.RESOLVED)
    )
    message.code = message.reason = ""
    if message.state != State.IMPORTED:
        _give_turn(message, letter, thread)
    if not message.posted:
        _unsubscribe_if_asked(contact, letter)
    storing.save(message, letter, raw)
    leases.wake_for(thread)


@transaction.atomic
def _take(message: Message, letter: Letter, raw: bytes, caught: Drop | None = None) -> Message:
    message.identity = letter.identity
    if known := storing.known(message.workspace, letter):
        if known.mailbox == message.mailbox and message.uid:  # Restoring must find it where it is now.
            Message.objects.filter(pk=known.pk).update(uid=message.uid, uid_validity=message.uid_validity)
        if known.posted and not message.posted:
            _believe(known, letter)
        return known
    rules = rules_for(message.workspace)
    source = origin(letter, rules)
    customer = source.customer.address
    found = _related(message, customer, letter)
    answered = Message.objects.filter(thread__in=found, ours=True, to__contains=[customer]).exists()
    if drop := screen(letter, rules, in_answered_thread=answered) or caught:
        _drop(message, letter, source, drop, raw)
    else:
        admit(message, letter, raw, source)
    if letter.report and not message.posted:  # Or a poster could have any address suppressed.
        bounces.apply(message.workspace, letter.report)
    return message


def _believe(posted: Message, letter: Letter) -> None:
    """The mail server has a mail that a program posted first, so it does what the post could not."""
    if posted.thread:
        _unsubscribe_if_asked(posted.thread.contact, letter)
    if letter.report:
        bounces.apply(posted.workspace, letter.report)


def _unsubscribe_if_asked(contact: Contact, letter: Letter) -> None:
    if contact.address and is_unsubscribe(letter):
        restrict(contact.workspace, contact.address, Restriction.Kind.UNSUBSCRIBED, "Asked us by mail")


def _related(message: Message, customer: str, letter: Letter) -> list[Thread]:
    # A poster could type any customer's address, and so add to their thread or draw on its history.
    return [] if message.posted else threads.related(message.mailbox, customer, letter, message.received_at)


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
    storing.describe(message, letter, source.customer)
    message.forwarded_by = letter.sender.address if source.forwarded else ""
    message.dmarc, message.marked_spam = letter.marks.dmarc, letter.marks.spam
    message.dmarc_is_customers = dmarc_is_customers(letter, source)
    if message.posted and message.dmarc == Dmarc.PASS:  # No server of ours wrote that header.
        message.dmarc, message.dmarc_is_customers = Dmarc.UNKNOWN, False


def _give_turn(message: Message, letter: Letter, thread: Thread) -> None:
    # Staff may have answered it from their own mail program before we fetched it.
    if reply := _answer_by_hand(message, letter, thread):
        message.state, message.reply = State.ANSWERED_BY_PERSON, reply
        return
    message.state = State.WAITING
    if letter.fault:
        message.state, message.code, message.reason = State.FAILED, "unreadable", letter.fault
    priority = Priority.URGENT if sounds_urgent(letter.subject, letter.text) else Priority.NORMAL
    thread.priority = priority if thread.stage == Stage.RESOLVED else min(thread.priority, priority)
    thread.stage = Stage.SPAM if thread.stage == Stage.SPAM else Stage.OPEN
    thread.snoozed_until = None
    thread.save(update_fields=["priority", "stage", "snoozed_until"])


def _answer_by_hand(message: Message, letter: Letter, thread: Thread) -> Message | None:
    """It is in another thread if it went to Reply-To, or from another of our mailboxes."""
    addresses = [message.sender, *([letter.reply_to.address] if letter.reply_to else [])]
    since = Message.within(message.workspace).filter(
        Q(thread=thread) | Q(to__overlap=addresses),
        state__in=[State.SENT, State.IMPORTED],
        received_at__gte=message.received_at,
    )
    by_hand = since.filter(ours=True, aside=False, outgoing=None, references__contains=[letter.message_id])
    return by_hand.order_by("received_at").first()
