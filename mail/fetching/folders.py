"""Walks one folder by UID. A mail is stored in the transaction that moves the cursor past it."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from mail.imap import MailboxError
from mail.inbound import Arrival
from mail.models import Cursor, Mailbox
from mail.reading import MAX_BYTES

Take = Callable[[Mailbox, bytes, Arrival], object]

MOST_READINGS = 3
MOST_DOWNLOADS = 10  # Many, since a poor line must not cost a mail its text.
MOST_TRIES = MOST_DOWNLOADS + 2  # The last are for its headers, at which a server may hang up as well.
_DATES_AT_ONCE = 500


class Folder:
    """The folder that the client has selected."""

    def __init__(self, mailbox: Mailbox, client: IMAPClient, name: str) -> None:
        self.mailbox, self.client = mailbox, client
        status = client.select_folder(name, readonly=True)
        self.cursor, _ = mailbox.cursors.get_or_create(workspace=mailbox.workspace, folder=name)
        if status[b"UIDVALIDITY"] != self.cursor.uid_validity:
            self._start_again(status)

    def new(self) -> list[int]:
        return self._after(self.cursor.last_uid)

    def unsearched(self) -> list[int]:
        """The new mail that no search has covered. It comes once, in case reading one of them kills us."""
        last = max(self.cursor.last_uid, self.cursor.searched_uid)
        if uids := self._after(last):
            self._move(searched_uid=uids[-1])
        return uids

    def old(self, since: date) -> list[int]:
        """What is left to import of the mail that was here before Connect."""
        first, last = self.cursor.history_uid + 1, self.cursor.found_until
        found = self.client.search(["UID", f"{first}:{last}", "SINCE", since]) if first <= last else []
        return sorted(uid for uid in found if first <= uid <= last)

    def fetch(self, uid: int, take: Take, *, history: bool = False) -> None:
        if self.cursor.in_hand == uid:
            self._move(downloads=self.cursor.downloads + 1)
        else:
            self._move(in_hand=uid, readings=0, downloads=1)
        about = {}
        if self.cursor.downloads <= MOST_TRIES:  # A damaged mail can fail even this.
            about = self.client.fetch([uid], ["RFC822.SIZE", "INTERNALDATE"]).get(uid, {})
        received_at = about.get(b"INTERNALDATE")
        raw, fault = None, ""
        if self._is_old(uid, received_at) == history:
            raw, fault = self._download(uid, about.get(b"RFC822.SIZE", 0))
        if raw is not None:
            self._move(readings=self.cursor.readings + 1)  # Committed first, to count one that kills us.
        with transaction.atomic():
            if raw is not None:
                take(self.mailbox, raw, Arrival(received_at, uid, self.cursor.uid_validity, fault, history))
            self._move(readings=0, downloads=0, **{"history_uid" if history else "last_uid": uid})

    def peek(self, uid: int) -> tuple[bytes | None, Arrival]:
        """A mail out of its turn, if it is there, new and not too large. The cursor stays where it is."""
        about = self.client.fetch([uid], ["RFC822.SIZE", "INTERNALDATE"]).get(uid, {})
        received_at = about.get(b"INTERNALDATE")
        wanted = about.get(b"RFC822.SIZE", 0) <= MAX_BYTES and not self._is_old(uid, received_at)
        raw = part_of(self.client, uid, "") if wanted else None
        return raw, Arrival(received_at, uid, self.cursor.uid_validity)

    def _after(self, last: int) -> list[int]:
        # `n:*` matches the newest mail even when that is older than n.
        return sorted(uid for uid in self.client.search(["UID", f"{last + 1}:*"]) if uid > last)

    def _download(self, uid: int, size: int) -> tuple[bytes | None, str]:
        """The mail, or its headers and why that is all. None if it has been deleted."""
        if fault := self._fault(size):
            worth_asking = self.cursor.readings <= MOST_READINGS and self.cursor.downloads <= MOST_TRIES
            try:
                head = part_of(self.client, uid, "HEADER") if worth_asking else None
            except IMAPClientAbortError:
                raise
            except IMAPClientError:
                head = None
            return head or f"Subject: Mail {uid} in {self.cursor.uid_validity}\r\n\r\n".encode(), fault
        raw = part_of(self.client, uid, "")
        if raw is None and uid in self.client.search(["UID", uid]):
            raise MailboxError(f"The server lists mail {uid} but did not hand it over")
        return raw, ""

    def _fault(self, size: int) -> str:
        if size > MAX_BYTES:
            return f"It is larger than the {MAX_BYTES // 2**20} MB that Connect reads"
        if self.cursor.readings >= MOST_READINGS:
            return f"Reading it was cut short {MOST_READINGS} times. Open it in your own mail program"
        if self.cursor.downloads > MOST_DOWNLOADS:
            return (
                f"The server failed {MOST_DOWNLOADS} times to hand it over. Open it in your own mail program"
            )
        return ""

    def _is_old(self, uid: int, received_at: datetime | None) -> bool:
        """Old mail that somebody moves into the folder later gets a later UID, and is meant to be read."""
        since = self.mailbox.reads_from.replace(microsecond=0)
        return uid <= self.cursor.found_until and bool(received_at and received_at < since)

    def _start_again(self, status: dict[bytes, Any]) -> None:
        """From the first mail since the mailbox was added. Identity keeps a mail from being worked twice."""
        newest = max(self.client.search(["UID", "*"]), default=0) if status[b"EXISTS"] else 0
        since, first = self.mailbox.reads_from.replace(microsecond=0), newest + 1
        recent = sorted(self.client.search(["SINCE", since.date() - timedelta(days=1)]))
        for start in range(0, len(recent), _DATES_AT_ONCE):
            dates = self.client.fetch(recent[start : start + _DATES_AT_ONCE], ["INTERNALDATE"])
            if ours := [
                uid for uid, about in dates.items() if (about.get(b"INTERNALDATE") or since) >= since
            ]:
                first = min(ours)
                break
        cursor = {"last_uid": first - 1, "found_until": newest, "history_uid": 0, "searched_uid": 0}
        self._move(uid_validity=status[b"UIDVALIDITY"], in_hand=0, **cursor)

    def _move(self, **fields: int) -> None:
        Cursor.objects.filter(pk=self.cursor.pk).update(**fields)
        for name, value in fields.items():
            setattr(self.cursor, name, value)


def part_of(client: IMAPClient, uid: int, section: str) -> bytes | None:
    return client.fetch([uid], [f"BODY.PEEK[{section}]"]).get(uid, {}).get(f"BODY[{section}]".encode())
