"""The rows of a mail that has been read, whether a customer or staff wrote it."""

import hashlib
from typing import Any

from django.db.models import QuerySet

from connect_site.runtime.advisory import lock_until_commit
from connect_site.workspaces.models import Workspace
from mail import threads
from mail.models import Attachment, Contact, Fingerprint, Mailbox, Message, RawMail, Thread
from mail.reading import Address, Letter
from mail.terms import Channel, State

LONGEST_ADDRESS = 254  # RFC 5321.
DELETED = "deleted"  # The code of what `known` gives for a mail that was erased, or kept no longer.


def known(workspace: Workspace, letter: Letter) -> Message | None:
    """This very mail, if it has been stored. If not, nobody else can store it until the transaction ends.

    One that has since been deleted comes back as an empty, dropped message that has no row.
    """
    lock_until_commit(f"mail {letter.identity}")  # Two of our mailboxes may be fetching it at once.
    if stored := Message.within(workspace).filter(identity=letter.identity).first():
        return stored
    # In this order, so that a deletion which commits in between is seen by one query or the other.
    if Fingerprint.within(workspace).filter(digest=letter.identity).exists():
        return Message(workspace=workspace, mailbox=Mailbox(), state=State.DROPPED, code=DELETED)
    return None


def was_our_reply(workspace: Workspace, letter: Letter) -> bool:
    """Whether this is the Sent folder's copy of a reply that has been deleted here."""
    digests = [letter.header("x-connect-reply"), _digest(letter.message_id)]
    return Fingerprint.within(workspace).filter(digest__in=digests).exists()


def keep_fingerprints(workspace: Workspace, messages: QuerySet[Message]) -> None:
    """In the transaction that deletes them."""
    digests = set()
    for identity, ours, message_id in messages.values_list("identity", "ours", "message_id"):
        digests |= {identity, _digest(message_id)} if ours and message_id else {identity}
    rows = [Fingerprint(workspace=workspace, digest=digest) for digest in digests if digest]
    Fingerprint.objects.bulk_create(rows, batch_size=1000, ignore_conflicts=True)


def describe(message: Message, letter: Letter, sender: Address) -> None:
    message.sender, message.sender_name = sender.address, sender.name
    message.subject, message.text = letter.subject, letter.text
    message.message_id, message.references = letter.message_id, list(letter.references)
    message.to, message.cc = [one.address for one in letter.to], [one.address for one in letter.cc]


def locked_contact(workspace: Workspace, customer: Address) -> Contact:
    """The lock keeps two mails of one conversation from starting two threads."""
    return Contact.objects.select_for_update(no_key=True).get_or_create(
        workspace=workspace,
        address=customer.address if len(customer.address) <= LONGEST_ADDRESS else "",
        defaults={"name": customer.name[:200] if customer.address else "Unknown sender"},
    )[0]


def new_thread(message: Message, letter: Letter, contact: Contact, **fields: Any) -> Thread:
    return Thread.objects.create(
        workspace=message.workspace,
        mailbox=message.mailbox,
        contact=contact,
        channel=Channel.FORM if message.posted else Channel.EMAIL,
        subject=threads.bare_subject(letter.subject),
        **fields,
    )


def save(message: Message, letter: Letter, raw: bytes) -> None:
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


def _digest(message_id: str) -> str:
    return hashlib.sha256(f"message-id {message_id}".encode()).hexdigest()
