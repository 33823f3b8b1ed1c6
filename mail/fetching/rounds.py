"""One look at a mailbox: what staff sent, what customers sent and, with nothing else to do, its history."""

import time

from django.utils import timezone
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from mail import imap
from mail.allowance import allowance_is_spent
from mail.fetching.filing import file_replies, sent_folder
from mail.fetching.folders import Folder, Take, part_of
from mail.fetching.urgent import take_urgent
from mail.inbound import take_in
from mail.models import Mailbox
from mail.sent import take_sent

BATCH = 50  # Then the Sent folder has its turn again.
SEARCH_SECONDS = 1  # Between searches of a backlog for urgent mail.


def sync(mailbox: Mailbox, client: IMAPClient) -> int:
    """Returns how many mails it dealt with. With none, the mailbox is up to date or its allowance spent."""
    # Sent comes first and whole, or after an outage we would answer what staff had answered meanwhile.
    sent, done = _sync_sent(mailbox, client)
    inbox = Folder(mailbox, client, mailbox.folder)
    waiting, taken, searched = inbox.new(), 0, 0.0
    _note(mailbox, backlog=len(waiting))
    for uid in waiting[:BATCH]:
        if len(waiting) > BATCH and time.monotonic() - searched > SEARCH_SECONDS:
            take_urgent(inbox)
            searched = time.monotonic()
        if allowance_is_spent(mailbox.workspace):
            break
        inbox.fetch(uid, take_in)
        taken += 1
    _note(mailbox, synced_at=timezone.now(), last_error="", backlog=len(waiting) - taken)
    return done + taken or _import_history(mailbox, client, sent)


def fetch_again(mailbox: Mailbox, uid: int | None, uid_validity: int | None) -> bytes | None:
    with imap.connected(mailbox) as client:
        if not uid or client.select_folder(mailbox.folder, readonly=True)[b"UIDVALIDITY"] != uid_validity:
            return None
        return part_of(client, uid, "")


def _sync_sent(mailbox: Mailbox, client: IMAPClient) -> tuple[str | None, int]:
    """A Sent folder that is missing or full is reported, and does not keep customers' mail out."""
    name, done, trouble = None, 0, ""
    try:
        if found := sent_folder(mailbox, client):
            folder = Folder(mailbox, client, found)
            name = found
            for uid in folder.new():
                folder.fetch(uid, take_sent)
            done = file_replies(mailbox, client, name)
    except IMAPClientAbortError:
        raise
    except IMAPClientError as error:
        trouble = f"The Sent folder cannot be used: {error}".replace("\0", "")[:500]
    _note(mailbox, sent_error=trouble)
    return name, done


def _import_history(mailbox: Mailbox, client: IMAPClient, sent: str | None) -> int:
    since = Mailbox.objects.values_list("history_from", flat=True).get(pk=mailbox.pk)
    if not since:
        return 0
    folders: list[tuple[str | None, Take]] = [(mailbox.folder, take_in), (sent, take_sent)]
    for name, take in folders:
        if name and (left := (folder := Folder(mailbox, client, name)).old(since)):
            _note(mailbox, history_left=len(left))
            for uid in left[:BATCH]:
                folder.fetch(uid, take, history=True)
            return len(left[:BATCH])
    Mailbox.objects.filter(pk=mailbox.pk, history_from=since).update(history_from=None, history_left=0)
    return 0


def _note(mailbox: Mailbox, **fields: object) -> None:
    Mailbox.objects.filter(pk=mailbox.pk).exclude(**fields).update(**fields)
