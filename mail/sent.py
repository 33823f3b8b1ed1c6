"""Takes in what staff sent from their own mail program, so that nobody is answered a second time."""

import hashlib
from dataclasses import replace

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from connect_site.runtime import pause
from connect_site.runtime.tasks import queue
from mail import storing, threads
from mail.filters import Rules, origin
from mail.filters.machines import has_auto_reply_header
from mail.filters.screening import why_excluded
from mail.inbound import Arrival
from mail.models import Mailbox, Message, RawMail, Thread
from mail.reading import Address, Letter, read_letter
from mail.reading.markers import is_forward_subject
from mail.reading.mime import split_head
from mail.rules import rules_for
from mail.terms import NEED_A_PERSON, Automation, Stage, State

SETTLE = "autonomy.outside_replies.settle"
MOST_RECIPIENTS = 20
MOST_CITED = 5


@transaction.atomic
def take_sent(mailbox: Mailbox, raw: bytes, arrival: Arrival) -> Message | None:
    """None for a mail that is no person's word to a customer. Nothing of that is stored."""
    letter = read_letter(raw)
    # A mail that is also addressed to us is in the inbox too, and neither copy may stand in for the other.
    letter = replace(letter, identity=hashlib.sha256(f"sent {letter.identity}".encode()).hexdigest())
    if known := storing.known(mailbox.workspace, letter):
        return known
    rules = rules_for(mailbox.workspace)
    message = arrival.message(mailbox)
    if _is_stored_reply(mailbox, letter):
        return None
    if _is_a_robots(letter, rules):
        # What the backed-up installation sent by itself is kept, for staff to see and for its bounce to
        # find. It settles nothing, since it may be only “we have your mail”.
        if not (letter.header("x-connect-reply") and pause.is_in_doubt(message.received_at)):
            return None
        message.aside = True
    if not (thread := _thread_for(message, letter, rules)):
        return None
    storing.describe(message, letter, Address(mailbox.address, letter.sender.name or mailbox.address))
    message.identity, message.thread, message.ours, message.uid = letter.identity, thread, True, None
    message.state = State.IMPORTED if arrival.history else State.SENT
    message.mailbox, message.reason = thread.mailbox, arrival.fault or letter.fault
    storing.save(message, letter, raw)
    if not (arrival.history or message.aside):
        Thread.objects.filter(pk=thread.pk).update(automation=Automation.TAKEN_OVER)
        _answered_by(message).update(
            state=State.ANSWERED_BY_PERSON, reply=message, code="", reason="", step=""
        )
        queue(SETTLE, message.pk)
    return message


def _is_stored_reply(mailbox: Mailbox, letter: Letter) -> bool:
    ours = Message.within(mailbox.workspace).filter(ours=True)
    same = Q(identity=letter.header("x-connect-reply")) | Q(message_id=letter.message_id or None)
    return ours.filter(same).exists() or storing.was_our_reply(mailbox.workspace, letter)


def _is_a_robots(letter: Letter, rules: Rules) -> bool:
    """Some servers file password links and a web form's mail here too."""
    if has_auto_reply_header(letter) or (origin(letter, rules).relayed and not letter.references):
        return True
    return letter.header("auto-submitted").lower().startswith("auto") or bool(letter.report)


def _thread_for(message: Message, letter: Letter, rules: Rules) -> Thread | None:
    """The customer's mail may not have been fetched yet, so a reply can be the start of its thread."""
    mailbox = message.mailbox
    recipients = [one for one in (*letter.to, *letter.cc) if one.address not in rules.own_addresses]
    if is_forward_subject(letter.subject) or not (recipients := recipients[:MOST_RECIPIENTS]):
        return None

    def threads_of(customer: Address) -> list[Thread]:
        return threads.related(mailbox, customer.address, letter, message.received_at)

    if cited := _cited_thread(message, letter, {one.address for one in recipients if one.address}):
        storing.locked_contact(mailbox.workspace, Address(cited.contact.address))
        others = threads.related(cited.mailbox, cited.contact.address, letter, message.received_at)
        return threads.joined([cited, *(one for one in others if one != cited)])
    customer = next(filter(threads_of, recipients), None)
    # Several addresses can share an account, and with it a Sent folder. An alias replies as its account.
    senders = {mailbox.address} | (
        {mailbox.login.lower()} - rules.own_addresses if letter.references else set()
    )
    if not customer and letter.sender.address not in senders:
        return None
    if not customer and why_excluded([one.address for one in recipients], letter.subject, rules):
        return None
    customer = customer or recipients[0]
    contact = storing.locked_contact(mailbox.workspace, customer)
    if found := threads_of(customer):
        return threads.joined(found)
    return storing.new_thread(message, letter, contact, stage=Stage.RESOLVED)


def _cited_thread(message: Message, letter: Letter, recipients: set[str]) -> Thread | None:
    """That of the newest mail which it cites and whose writer it goes to, in any of our mailboxes."""
    theirs = Message.within(message.workspace).filter(ours=False, thread__isnull=False)
    for cited in theirs.filter(message_id__in=letter.references).order_by("-received_at")[:MOST_CITED]:
        if cited.sender in recipients or _reply_to(cited) in recipients:
            return cited.thread
    return None


def _reply_to(message: Message) -> str:
    """Where a mail program sends the answer, if not to the sender."""
    raw = RawMail.objects.filter(message=message).values_list("content", flat=True).first() or b""
    address = read_letter(split_head(bytes(raw))[0]).reply_to
    return address.address if address else ""


def _answered_by(reply: Message) -> QuerySet[Message]:
    """Up to the newest mail that it cites. What the customer wrote after that still needs an answer."""
    theirs = Message.objects.filter(thread=reply.thread_id, ours=False)
    cited = theirs.filter(message_id__in=reply.references).aggregate(at=Max("received_at"))["at"]
    answered = Q(message_id__in=reply.references) | Q(received_at__lt=cited or reply.received_at)
    if not cited and reply.references:  # It answers a mail that we have yet to see, or one of our own.
        answered = Q(pk=None) if not _cites_ours(reply) else answered
    leaving = Q(state=State.WAITING, reply__isnull=False)  # With the mail server at this moment.
    return theirs.filter(answered, state__in=[State.WAITING, *NEED_A_PERSON]).exclude(leaving)


def _cites_ours(reply: Message) -> bool:
    return Message.objects.filter(thread=reply.thread_id, ours=True, message_id__in=reply.references).exists()
