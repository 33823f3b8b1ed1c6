"""Puts each of our replies in the mailbox's Sent folder, once."""

from imapclient.exceptions import IMAPClientAbortError
from imapclient.imapclient import SEEN, SENT, IMAPClient

from connect_site.runtime.pause import is_paused
from mail.models import Mailbox, Message

USUAL_NAME = "Sent"
AT_ONCE = 50
MOST_CUTS = 5  # Then a reply goes unfiled, since no mail is fetched while it keeps cutting the line.


def sent_folder(mailbox: Mailbox, client: IMAPClient) -> str | None:
    """None while the mailbox has no such folder, and nothing to put in one."""
    if name := mailbox.sent_folder or client.find_special_folder(SENT):
        return name
    if not _unfiled(mailbox):
        return None
    spaces = client.namespace().personal if client.has_capability("NAMESPACE") else None
    client.create_folder(name := (spaces[0][0] if spaces else "") + USUAL_NAME)
    return name


def file_replies(mailbox: Mailbox, client: IMAPClient, folder: str) -> int:
    """The client has the folder selected. Returns how many it dealt with."""
    replies = _unfiled(mailbox)
    for reply in replies:
        # It is there already if we were stopped just after filing it, or if the server files what it sends.
        if not client.search(["HEADER", "Message-ID", reply.message_id]):
            _append(client, folder, reply)
        Message.objects.filter(pk=reply.pk).update(to_file=False)
    return len(replies)


def _append(client: IMAPClient, folder: str, reply: Message) -> None:
    try:
        client.append(folder, bytes(reply.raw.content), [SEEN], reply.received_at)
    except (IMAPClientAbortError, OSError):
        cuts = reply.attempts + 1
        Message.objects.filter(pk=reply.pk).update(attempts=cuts, to_file=cuts < MOST_CUTS)
        raise


def _unfiled(mailbox: Mailbox) -> list[Message]:
    unfiled = Message.objects.filter(mailbox=mailbox, to_file=True).order_by("created_at")
    replies = list(unfiled.only("message_id", "received_at")[:AT_ONCE])
    return [] if replies and is_paused() else replies
