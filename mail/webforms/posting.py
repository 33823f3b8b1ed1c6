"""Turns a post into a message, through the same intake as mail."""

import hashlib
import secrets
from dataclasses import astuple, replace
from email import headerregistry, policy
from email.message import EmailMessage
from email.utils import format_datetime

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from connect_site.errors import Refused
from mail import inbound
from mail.filters import Drop
from mail.models import Mailbox, Message, RawMail, WebForm
from mail.reading import Address, Letter, read_letter
from mail.storing import LONGEST_ADDRESS
from mail.terms import State
from mail.webforms import rates, waiting
from mail.webforms.fields import Post

HONEYPOT = Drop("honeypot", "A form post that filled in a hidden field, as robots do")


class KeyReused(Refused):
    pass


def take(form: WebForm, post: Post, *, once: str, client: str | None) -> Message:
    """The same `once` again gives the same message. `client` is None for a caller who has the form's key."""
    identity = hashlib.sha256(ascii((form.pk.hex, once)).encode()).hexdigest()
    # A mail that cites this id joins the thread, so only the address's owner may learn it, from our reply.
    message_id = f"<{salted_hmac('post', ascii((identity, astuple(post)))).hexdigest()}@form.invalid>"
    message = Message.within(form.workspace).filter(identity=identity).first()
    if not message:
        rates.count(form, post.email, client)
        message = _take_typed(form.mailbox, post, identity, message_id)
    if message.state == State.DROPPED and not RawMail.objects.filter(message=message).exists():
        # A private filter keeps no text, and no mail server has a copy, so a thank-you would be a lie.
        raise Refused(f"This form cannot take that message. Please email it to {form.mailbox.address}.")
    if message.message_id != message_id:
        raise KeyReused("This Idempotency-Key was used for a different message. Give each message its own.")
    return message


def take_fields(mailbox: Mailbox, post: Post) -> Message:
    """From an API key, which has its own rate limit and its own way to retry."""
    return _take_typed(mailbox, post, secrets.token_hex(32), f"<{secrets.token_hex(20)}@form.invalid>")


def take_mail(mailbox: Mailbox, raw: bytes) -> Message:
    """From an API key. It keeps a mail's identity, so fetching the same mail too makes no second message."""
    letter = read_letter(raw)
    if letter.fault:
        raise Refused(f"This mail cannot be read: {letter.fault.rstrip('.')}.")
    if not 0 < len(letter.sender.address) <= LONGEST_ADDRESS:
        raise Refused("This mail has no address in From, so nobody could be answered.")
    return _store(mailbox, letter, raw, caught=None)


def _take_typed(mailbox: Mailbox, post: Post, identity: str, message_id: str) -> Message:
    raw = _as_mail(mailbox, post, message_id)
    letter = replace(
        read_letter(raw),
        identity=identity,
        sender=Address(post.email, post.name),
        text=post.message,
        report=None,  # Text that reads like a bounce or a forward is still only the poster's text.
        forwarded_from=None,
    )
    return _store(mailbox, letter, raw, caught=HONEYPOT if post.website else None)


@transaction.atomic
def _store(mailbox: Mailbox, letter: Letter, raw: bytes, *, caught: Drop | None) -> Message:
    must_wait = waiting.room(mailbox.workspace) == 0
    new = Message(workspace=mailbox.workspace, mailbox=mailbox, posted=True)
    message = inbound.take_post(new, letter, raw, caught=caught)
    if must_wait and message is new:
        waiting.put_off(message)
    return message


def _as_mail(mailbox: Mailbox, post: Post, message_id: str) -> bytes:
    """The original, which staff can download and from which a filtered post is restored."""
    mail = EmailMessage(policy.SMTPUTF8.clone(max_line_length=998))
    local, _, domain = post.email.rpartition("@")
    mail["From"] = headerregistry.Address(post.name, local, domain)
    mail["To"] = mailbox.address
    mail["Subject"] = post.subject
    mail["Date"] = format_datetime(timezone.now())
    mail["Message-ID"] = message_id
    mail.set_content(post.message)
    return bytes(mail)
