"""Whether a mail is proven to come from its thread's contact, who may then be told what is theirs alone."""

from django.db.models import BinaryField
from django.db.models.functions import Substr

from mail.connecting.providers import provider_of
from mail.models import Mailbox, Message, RawMail
from mail.reading import read_letter
from mail.reading.mime import split_head

LONGEST_HEAD = 256 * 1024


def why_unproven(message: Message, address: str) -> str:
    """Empty if it is proven. The original is read again, so that a corrected setting counts for old mail."""
    if message.posted:
        return "This came through a form, where anybody can type any address"
    if message.forwarded_by:
        return "A colleague forwarded this mail, so nothing proves who wrote it"
    start = Substr("content", 1, LONGEST_HEAD, output_field=BinaryField())
    raw = bytes(RawMail.objects.filter(message=message).values_list(start, flat=True).first() or b"")
    head, rest = split_head(raw)
    letter = read_letter(head)
    if letter.fault or (len(raw) == LONGEST_HEAD and not rest):
        return "The mail's headers could not be read, so nothing proves who wrote it"
    if not address == message.sender == letter.sender.address:
        return "The mail was sent from another address than the customer's, so nothing proves who wrote it"
    if letter.reply_to and letter.reply_to.address != address:
        return "The mail asks for replies to go to another address"
    if not (trusted := receiving_servers(message.mailbox)):
        return (
            "Connect cannot tell whether the sender passed DMARC. "
            f"A manager can set “Receiving server” for {message.mailbox} under Mailboxes"
        )
    if not (message.customer_passed_dmarc and letter.marks.passed_at):
        return "The sender did not pass DMARC at your receiving server, so the address may be forged"
    if not any(_is_named(letter.marks.passed_at, name) for name in trusted):
        return (
            f"The mail's DMARC pass is not from the “Receiving server” that is set for {message.mailbox}, "
            "so the address may be forged"
        )
    return ""


def receiving_servers(mailbox: Mailbox) -> tuple[str, ...]:
    return (mailbox.receiving_server,) if mailbox.receiving_server else provider_of(mailbox).receiving_servers


def _is_named(server: str, name: str) -> bool:
    return server.endswith(name[1:]) if name.startswith("*.") else server == name
