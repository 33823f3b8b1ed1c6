"""Signs in to a mailbox's IMAP server."""

import imaplib
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from connect_site.errors import Refused
from mail.connecting import grants
from mail.connecting.lines import Line, Progress, Step, quoted
from mail.models import Mailbox

TIMEOUT_SECONDS = 60


class MailboxError(Exception):
    """The mail server failed us. The message says at which step."""


@contextmanager
def connected(mailbox: Mailbox, progress: Progress | None = None) -> Iterator[IMAPClient]:
    line, client = Line(mailbox, "imap", progress), None
    try:
        with line.opened(TIMEOUT_SECONDS) as sock:
            client = _Client(sock, line)
            if line.security == Mailbox.Security.STARTTLS:
                client.starttls(line.starting_tls(offered=client.has_capability("STARTTLS")))
            line.progress.begin(Step.SIGN_IN)
            _sign_in(client, line)
            line.progress.begin(Step.FOLDER)
            yield client
    except (IMAPClientError, OSError, UnicodeError, Refused) as error:
        raise MailboxError(line.explain(error)) from error
    finally:
        if client:
            with suppress(IMAPClientError, OSError):
                client.shutdown()


class _Client(IMAPClient):
    """Speaks over a socket that the guard has passed."""

    def __init__(self, sock: socket.socket, line: Line) -> None:
        # IMAPClient writes a SEARCH in pieces, and the last waited 40 ms for the first to be acknowledged.
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._opened = sock
        super().__init__(line.host, line.port, ssl=False, timeout=TIMEOUT_SECONDS)
        self.normalise_times = False

    def _create_IMAP4(self) -> imaplib.IMAP4:
        return _Protocol(self._opened, self.host, self.port)


class _Protocol(imaplib.IMAP4):
    def __init__(self, sock: socket.socket, host: str, port: int) -> None:
        self._opened = sock
        super().__init__(host, port)

    def _create_socket(self, timeout: float | None) -> socket.socket:
        return self._opened


def _sign_in(client: IMAPClient, line: Line) -> None:
    mailbox = line.mailbox
    try:
        if mailbox.uses_oauth:
            grants.sign_in(mailbox, str(line), partial(_present_token, client))
        elif (mailbox.login + mailbox.password).isascii():
            client.login(mailbox.login, mailbox.password)
        else:  # LOGIN takes ASCII only.
            client.plain_login(mailbox.login, mailbox.password)
    except LoginError as error:
        raise Refused(f"{line} refused the user name or password ({_verdict(error)})") from error


def _present_token(client: IMAPClient, credentials: bytes) -> None:
    answers = iter([credentials])  # A second challenge is a refusal, and an empty line draws the verdict.
    try:
        client.sasl_login("XOAUTH2", lambda _: next(answers, b""))
    except LoginError as error:
        raise grants.TokenRefused(_verdict(error)) from error


def _verdict(error: LoginError) -> str:
    if isinstance(error.__context__, IMAPClientAbortError):  # The line was cut, and nothing was refused.
        raise error.__context__ from None
    said = (error.__context__ or error).args[0]
    return quoted(said.decode(errors="replace") if isinstance(said, bytes) else said)
