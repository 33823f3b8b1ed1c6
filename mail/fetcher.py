"""Watches every connected mailbox, each in a thread of its own.

One database connection holds the locks that give each mailbox one fetcher, across machines. A watcher
keeps none while it waits, so the number of mailboxes is not bound by Postgres's connections.
"""

import logging
import selectors
import threading
import time
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import Error, connection
from imapclient import IMAPClient

from mail import imap
from mail.fetching import sync
from mail.models import Mailbox, Message
from mail.terms import State, Step

logger = logging.getLogger(__name__)

# We look again even while idling, and sooner after a burst: a server may not announce what came just then.
SHORTEST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 15
LONGEST_BACKOFF_SECONDS = 300
STEADY_SECONDS = 60  # A connection that lasted this long was sound, so the back-off starts again.
# A watcher starts afresh when one of these changes.
SETTINGS = (
    "address",
    "imap_host",
    "imap_port",
    "imap_security",
    "username",
    "password",
    "sign_in",
    "client_id",
    "client_secret",
    "tenant",
    "grant",  # Each consent makes a new row, and a refresh does not.
    "folder",
    "sent_folder",
    "reads_from",
)


def run(stop: threading.Event) -> None:
    watchers: dict[UUID, Watcher] = {}
    locked_on = None
    while True:
        try:
            wanted = {
                pk: rest for pk, *rest in Mailbox.objects.filter(connected=True).values_list("pk", *SETTINGS)
            }
            if locked_on is not connection.connection:  # The locks went with the old one.
                _stop(watchers, keeping={})
                locked_on = connection.connection
            _stop(watchers, keeping=wanted)
            for pk, settings in wanted.items():
                if pk not in watchers and _lock("pg_try_advisory_lock", pk):
                    watchers[pk] = Watcher(pk, settings)
                    watchers[pk].start()
        except Error:  # The database is away; /healthz says so.
            connection.close()
        if stop.wait(1):
            for watcher in watchers.values():
                watcher.stop.set()
            return


class Watcher(threading.Thread):
    def __init__(self, pk: UUID, settings: list[Any]) -> None:
        super().__init__(daemon=True)
        self.pk, self.settings, self.stop = pk, settings, threading.Event()
        self.locked_on = connection.connection
        self.backoff = 1

    def run(self) -> None:
        while not self.stop.is_set():
            began = time.monotonic()
            try:
                self._watch(Mailbox.objects.select_related("workspace").get(pk=self.pk))
            except (Error, Mailbox.DoesNotExist):
                self.backoff = 1
            except Exception as error:
                self._report(error)
            connection.close()
            self.backoff = 1 if time.monotonic() - began > STEADY_SECONDS else self.backoff
            self.stop.wait(self.backoff)
            self.backoff = min(2 * self.backoff, LONGEST_BACKOFF_SECONDS)

    def _watch(self, mailbox: Mailbox) -> None:
        pause = SHORTEST_PAUSE_SECONDS
        with imap.connected(mailbox) as client:
            while not self.stop.is_set():
                done = sync(mailbox, client)
                self.backoff = 1
                # While a reply is in the making, staff's own in the Sent folder must be seen at once.
                if done or reply_is_in_the_making(mailbox):
                    pause = SHORTEST_PAUSE_SECONDS
                else:
                    pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
                    connection.close()
                if not done:
                    self._await_mail(mailbox, client, pause)

    def _await_mail(self, mailbox: Mailbox, client: IMAPClient, seconds: float) -> None:
        if not client.has_capability("IDLE"):
            self.stop.wait(seconds)
            return
        client.idle()
        until = time.monotonic() + seconds
        # `idle_check` would take half a line for a dead connection.
        with selectors.DefaultSelector() as news:
            news.register(client.socket(), selectors.EVENT_READ)
            while time.monotonic() < until and not self.stop.is_set() and not news.select(min(seconds, 1)):
                pass
        client.idle_done()

    def _report(self, error: Exception) -> None:
        logger.warning("Mailbox %s: %s", self.pk, error, exc_info=not isinstance(error, imap.MailboxError))
        if not self.stop.is_set():  # Or it is the old settings that failed.
            with suppress(Error):
                Mailbox.objects.filter(pk=self.pk).update(last_error=str(error).replace("\0", "")[:500])


def reply_is_in_the_making(mailbox: Mailbox) -> bool:
    waiting = Message.objects.filter(mailbox=mailbox, state=State.WAITING)
    # Mail can wait for hours behind a reply that was put off, and providers throttle a restless client.
    put_off = waiting.filter(step=Step.SEND).exclude(reason="").values("thread")
    return waiting.filter(reason="").exclude(thread__in=put_off).exists()


def _stop(watchers: dict[UUID, Watcher], *, keeping: dict[UUID, list[Any]]) -> None:
    """A mailbox is free for another watcher only once its last one has ended."""
    for pk, watcher in list(watchers.items()):
        if keeping.get(pk) != watcher.settings:
            watcher.stop.set()
        if not watcher.is_alive():
            if watcher.locked_on is connection.connection:
                _lock("pg_advisory_unlock", pk)
            del watchers[pk]


def lock_key(mailbox_id: UUID) -> int:
    """Of the lock that a fetcher holds while it watches that mailbox."""
    return mailbox_id.int >> 65


def _lock(function: str, pk: UUID) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [lock_key(pk)])
        return cursor.fetchone()[0]
