"""Watches every connected mailbox, each in a thread of its own."""

import logging
import threading
import time
from contextlib import suppress
from uuid import UUID

from django.db import Error, connection
from imapclient import IMAPClient

from mail import imap
from mail.models import Mailbox

logger = logging.getLogger(__name__)

POLL_SECONDS = 15  # Also while idling, since a server may not announce mail that came as we began to.
LONGEST_BACKOFF_SECONDS = 300
SERVER_SETTINGS = ("imap_host", "imap_port", "imap_security", "username", "password", "folder", "connected")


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
    backoff = 1
    while _still_wanted(mailbox, stop):
        try:
            with imap.connected(mailbox) as client:
                while _still_wanted(mailbox, stop):
                    if not imap.fetch_new(mailbox, client):
                        _await_mail(mailbox, client, stop)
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


def _await_mail(mailbox: Mailbox, client: IMAPClient, stop: threading.Event) -> None:
    idling = client.has_capability("IDLE")
    if idling:
        client.idle()
    for _ in range(POLL_SECONDS):
        if (client.idle_check(1) if idling else stop.wait(1)) or not _still_wanted(mailbox, stop):
            break
    if idling:
        client.idle_done()


def _still_wanted(mailbox: Mailbox, stop: threading.Event) -> bool:
    now = Mailbox.objects.values_list(*SERVER_SETTINGS).get(pk=mailbox.pk)
    return (
        mailbox.connected and not stop.is_set() and now == tuple(getattr(mailbox, f) for f in SERVER_SETTINGS)
    )
