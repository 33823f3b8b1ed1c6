"""Hands a mail to the mailbox's SMTP server, and tells apart the three ways in which that fails."""

import smtplib
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from email.message import EmailMessage

from mail.models import Mailbox

TIMEOUT_SECONDS = 60


class NotSent(Exception):
    pass


class Deferred(NotSent):
    """The server certainly does not have the mail, and may take it later."""


class Rejected(NotSent):
    """The server refused it for good."""


class Uncertain(NotSent):
    """The line went dead once the mail was on its way, so it may have arrived."""


def transmit(mailbox: Mailbox, mail: EmailMessage, recipients: Sequence[str]) -> list[str]:
    """Sends the mail, unless the first recipient is refused. Returns the refusals of the others."""
    refusals = []
    with connected(mailbox) as server:
        international = not "".join([mailbox.address, *recipients]).isascii()
        _expect("the sender", *server.mail(mailbox.address, ["SMTPUTF8"] if international else []))
        _expect(recipients[0], *server.rcpt(recipients[0]))
        for recipient in recipients[1:]:
            try:
                _expect(recipient, *server.rcpt(recipient))
            except Rejected as refusal:
                refusals.append(str(refusal))
        content = mail.as_bytes(policy=mail.policy.clone(utf8=international))  # type: ignore[call-arg]
        try:
            answer = server.data(content)
        except smtplib.SMTPDataError:  # It refused DATA itself, so it has seen none of the mail.
            raise
        except OSError as error:
            raise Uncertain("The connection was lost after the reply went to the mail server") from error
        _expect("the reply", *answer)
    return refusals


@contextmanager
def connected(mailbox: Mailbox) -> Iterator[smtplib.SMTP]:
    where = (mailbox.smtp_host, mailbox.smtp_port, mailbox.address.rpartition("@")[2])
    context = ssl.create_default_context()
    try:
        with closing(
            smtplib.SMTP_SSL(*where, timeout=TIMEOUT_SECONDS, context=context)
            if mailbox.smtp_security == Mailbox.Security.TLS
            else smtplib.SMTP(*where, timeout=TIMEOUT_SECONDS)
        ) as server:
            if mailbox.smtp_security == Mailbox.Security.STARTTLS:
                server.starttls(context=context)
            server.ehlo_or_helo_if_needed()
            if mailbox.password and server.has_extn("auth"):
                server.login(mailbox.login, mailbox.password)
            yield server
            with suppress(OSError):
                server.quit()
    except smtplib.SMTPResponseException as error:
        what = "the user name or password" if isinstance(error, smtplib.SMTPAuthenticationError) else "us"
        raise _refusal(what, error.smtp_code, error.smtp_error) from error
    except (smtplib.SMTPNotSupportedError, UnicodeError) as error:
        raise Rejected(f"The mail server cannot take this mail: {error}") from error
    except OSError as error:
        raise Deferred(f"Could not reach {mailbox.smtp_host}:{mailbox.smtp_port}: {error}") from error


def _expect(what: str, code: int, words: bytes) -> None:
    if code < 0 and what == "the reply":
        raise Uncertain("The mail server's answer to the reply could not be understood")
    if not 200 <= code < 300:
        raise _refusal(what, code, words)


def _refusal(what: str, code: int, words: bytes | str) -> NotSent:
    said = words.decode(errors="replace") if isinstance(words, bytes) else words
    reason = f"The mail server refused {what}: {code} {' '.join(said.replace(chr(0), '').split())[:300]}"
    return Rejected(reason) if code >= 500 else Deferred(reason)
