from django.db import transaction

from connect_site.errors import Refused
from mail import imap
from mail.fetching import fetch_again
from mail.filters import origin
from mail.inbound import admit
from mail.models import Message, RawMail
from mail.reading import read_letter
from mail.rules import rules_for
from mail.terms import State


def restore(message: Message) -> Message:
    """Lets a dropped mail in after all. One whose body was never stored is fetched again."""
    stored = RawMail.objects.filter(message=message).first()
    raw = bytes(stored.content) if stored else _from_server(message)
    with transaction.atomic():
        message = Message.objects.select_for_update().get(pk=message.pk)
        if message.state != State.DROPPED:
            raise Refused("This mail has already been restored.")
        letter = read_letter(raw)
        admit(message, letter, raw, origin(letter, rules_for(message.workspace)))
    return message


def _from_server(message: Message) -> bytes:
    if message.posted and not message.uid:
        raise Refused("Connect kept no copy of this form post, and asked its sender to email instead.")
    try:
        raw = fetch_again(message.mailbox, message.uid, message.uid_validity)
    except imap.MailboxError as error:
        raise Refused(f"This mail must be fetched again, and that failed. {error}.") from error
    if raw is None or read_letter(raw).sender.address != message.sender:  # It may be another account by now.
        raise Refused("Connect kept no copy of this mail, and it is no longer in the mailbox's folder.")
    return raw
