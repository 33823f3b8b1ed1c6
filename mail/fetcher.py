"""Watches every connected mailbox, each in a thread of its own."""

import logging
import selectors
import threading
import time
from contextlib import suppress
from uuid import UUID

from django.db import Error, connection
from imapclient import IMAPClient

from mail import imap
from mail.models import Mailbox

logger = logging.getLogger(__name__)

# We look again even while idling, and sooner after a burst: a server may not announce what came just then.
SHORTEST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 15
LONGEST_BACKOFF_SECONDS = 300
SERVER_SETTINGS = (
    "address",
    "imap_host",
    "imap_port",
    "imap_security",
    "username",
    "password",
    "folder",
    "connected",
)


def run(stop: threading.Event) -> None:
    watchers: dict[UUID, threading.Thread] = {}
    while True:
        try:
            for pk in Mailbox.objects.filter(connected=True).values_list("pk", flat=True):
                if pk not in watchers or not watchers[pk].is_alive():
                    watchers[pk] = threading.Thread(target=_watch, args=(pk, stop), daemon=True)
                    watchers[pk].start()
        except Error:  # The database is away; /healthz says so.
            connection.close()
        if stop.wait(1):
            return


def _watch(pk: UUID, stop: threading.Event) -> None:
    """Ends when the mailbox's settings change or the database goes, and `run` starts it afresh."""
    with suppress(Error, Mailbox.DoesNotExist), connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(%s)", [pk.int >> 65])  # One fetcher a mailbox, anywhere.
        if cursor.fetchone()[0]:
            _keep_fetching(Mailbox.objects.select_related("workspace").get(pk=pk), stop)
    connection.close()


def _keep_fetching(mailbox: Mailbox, stop: threading.Event) -> None:
    backoff, pause = 1, SHORTEST_PAUSE_SECONDS
    while _still_wanted(mailbox, stop):
        try:
            with imap.connected(mailbox) as client:
                while _still_wanted(mailbox, stop):
                    if imap.fetch_new(mailbox, client):
                        pause = SHORTEST_PAUSE_SECONDS
                    else:
                        _await_mail(mailbox, client, stop, pause)
                        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
                    backoff = 1
        except Error:
            raise
        except Exception as error:
            logger.warning("%s: %s", mailbox, error, exc_info=not isinstance(error, imap.MailboxError))
            Mailbox.objects.filter(pk=mailbox.pk).update(last_error=str(error).replace("\0", "")[:500])
            until = time.monotonic() + backoff
            while time.monotonic() < until and _still_wanted(mailbox, stop):
                stop.wait(1)
            backoff = min(2 * backoff, LONGEST_BACKOFF_SECONDS)


def _await_mail(mailbox: Mailbox, client: IMAPClient, stop: threading.Event, seconds: float) -> None:
    idling = client.has_capability("IDLE")
    if idling:
        client.idle()
    until = time.monotonic() + seconds
    with selectors.DefaultSelector() as news:  # `idle_check` would take half a line for a dead connection.
        news.register(client.socket(), selectors.EVENT_READ)
        while time.monotonic() < until and _still_wanted(mailbox, stop) and not news.select(min(seconds, 1)):
            pass
    if idling:
        client.idle_done()


def _still_wanted(mailbox: Mailbox, stop: threading.Event) -> bool:
    now = Mailbox.objects.values_list(*SERVER_SETTINGS).get(pk=mailbox.pk)
    return (
        mailbox.connected and not stop.is_set() and now == tuple(getattr(mailbox, f) for f in SERVER_SETTINGS)
    )
