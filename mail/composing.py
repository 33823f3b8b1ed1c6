"""Turns one of our messages into the mail that leaves."""

import re
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime

from django.utils.html import linebreaks, urlize

from mail.models import Message

MOST_REFERENCES = 20  # The first and the latest; some servers refuse a very long header.
_LEAF_TYPE = re.compile(r"(?!multipart|message)[a-z]+/[a-z0-9.+-]+")


class _Policy(policy.EmailPolicy):
    def fold_binary(self, name: str, value: str) -> bytes:
        if name in ("Message-ID", "In-Reply-To", "References"):
            # The standard folding RFC 2047-encodes an id of more than 78 characters, which breaks threading.
            return (f"{name}: " + "\r\n ".join(value.split()) + "\r\n").encode()
        return super().fold_binary(name, value)


def compose(message: Message, *, automatic: bool) -> bytes:
    mailbox = message.mailbox
    international = not "".join([mailbox.address, *message.to, *message.cc]).isascii()
    mail = EmailMessage(_Policy(linesep="\r\n", cte_type="7bit", utf8=international))
    mail["From"] = Address(one_line(mailbox.name or message.workspace.name), addr_spec=mailbox.address)
    mail["To"] = ", ".join(message.to)
    if message.cc:
        mail["Cc"] = ", ".join(message.cc)
    mail["Subject"] = one_line(message.subject)
    mail["Date"] = format_datetime(message.received_at)
    mail["Message-ID"] = message.message_id
    # To know it in the Sent folder, should a server change its id.
    mail["X-Connect-Reply"] = message.identity
    if references := [one for one in message.references if _fits_a_header(one)]:
        mail["In-Reply-To"] = references[-1]
        mail["References"] = " ".join(references[:1] + references[1:][1 - MOST_REFERENCES :])
    if automatic:
        mail["Auto-Submitted"] = "auto-replied"  # RFC 3834: other robots must not answer it.
        mail["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    mail.set_content(message.text)
    mail.add_alternative(_as_html(message.text), "html")
    for file in message.attachments.order_by("created_at"):
        kind = file.content_type if _LEAF_TYPE.fullmatch(file.content_type) else "application/octet-stream"
        maintype, subtype = kind.split("/")
        mail.add_attachment(
            bytes(file.content), maintype, subtype, filename=one_line(file.name) or "attachment"
        )
    return bytes(mail)


def one_line(text: str) -> str:
    # A space after "=?" keeps the mail library from decoding a word that hides a line break.
    return " ".join(text.replace("=?", "= ?").split())


def _as_html(text: str) -> str:
    paragraphs = linebreaks(urlize(text, autoescape=True)).replace("<p>", '<p dir="auto">')
    return f"<!doctype html>\n<html><body>\n{paragraphs}\n</body></html>"


def _fits_a_header(message_id: str) -> bool:
    plain = message_id.isascii() and message_id.isprintable() and "=?" not in message_id
    return plain and " " not in message_id and 0 < len(message_id) < 900
