"""What Connect knows about each mail provider, so that a manager need not."""

from typing import Any

from django.conf import settings
from pydantic import TypeAdapter
from pydantic.dataclasses import dataclass

from connect_site.errors import SetupError
from mail.models import Mailbox
from mail.reading.marks import NAMELESS

Security = Mailbox.Security
SERVER_FIELDS = {side: (f"{side}_host", f"{side}_port", f"{side}_security") for side in ("imap", "smtp")}


@dataclass(frozen=True, config={"extra": "forbid"})
class Provider:
    name: str
    advice: str = ""  # Shown while it is chosen.
    imap: tuple[str, int, Security] | None = None
    smtp: tuple[str, int, Security] | None = None
    files_sent_mail: bool = False
    takes_password: bool = True
    consent_url: str = ""
    token_url: str = ""
    scope: str = ""
    receiving_servers: tuple[str, ...] = ()  # As they name themselves in Authentication-Results (RFC 8601).

    @property
    def servers(self) -> dict[str, Any]:
        """As a mailbox's fields. Empty when the manager types them."""
        if not (self.imap and self.smtp):
            return {}
        fields = SERVER_FIELDS["imap"] + SERVER_FIELDS["smtp"]
        return dict(zip(fields, self.imap + self.smtp, strict=True))

    @property
    def takes_oauth(self) -> bool:
        """Only with servers of its own, since a token must go to no other."""
        return bool(self.servers and self.consent_url and self.token_url)

    @property
    def has_tenants(self) -> bool:
        return "{tenant}" in self.token_url


PRESETS = {
    "gmail": Provider(
        "Gmail",
        "Google Workspace too. Google takes OAuth or an app password, but not the account's own password.",
        imap=("imap.gmail.com", 993, Security.TLS),
        smtp=("smtp.gmail.com", 465, Security.TLS),
        files_sent_mail=True,
        # Without these two parameters, Google gives no refresh token, or gives one the first time only.
        consent_url="https://accounts.google.com/o/oauth2/v2/auth?access_type=offline&prompt=consent",
        token_url="https://oauth2.googleapis.com/token",
        scope="https://mail.google.com/",
        receiving_servers=("mx.google.com",),
    ),
    "microsoft": Provider(
        "Microsoft 365",
        "IMAP and Authenticated SMTP must be on for this mailbox, in the Microsoft 365 admin centre.",
        imap=("outlook.office365.com", 993, Security.TLS),
        smtp=("smtp.office365.com", 587, Security.STARTTLS),
        files_sent_mail=True,
        takes_password=False,
        consent_url="https://login.microsoftonline.com/{tenant}/oauth2/v2.0/authorize?prompt=select_account",
        token_url="https://login.microsoftonline.com/{tenant}/oauth2/v2.0/token",
        scope=(
            "https://outlook.office.com/IMAP.AccessAsUser.All "
            "https://outlook.office.com/SMTP.Send offline_access"
        ),
        receiving_servers=("mx.microsoft.com", NAMELESS),
    ),
    "fastmail": Provider(
        "Fastmail",
        "Make an app password under Settings, Privacy & Security. The account's own password does not work.",
        imap=("imap.fastmail.com", 993, Security.TLS),
        smtp=("smtp.fastmail.com", 465, Security.TLS),
    ),
}
BY_HAND = Provider("Another (IMAP and SMTP)")
_OTHER_NAMES_THAT_FILE = {"smtp.googlemail.com", "smtp-mail.outlook.com", "outlook.office365.com"}
_TABLES = TypeAdapter(dict[str, Provider])


def providers() -> dict[str, Provider]:
    return PRESETS | _the_operators() | {Mailbox.BY_HAND: BY_HAND}


def provider_of(mailbox: Mailbox) -> Provider:
    return providers().get(mailbox.provider, BY_HAND)


def files_sent_mail(smtp_host: str) -> bool:
    hosts = {one.smtp[0] for one in providers().values() if one.smtp and one.files_sent_mail}
    return smtp_host.lower().rstrip(".") in hosts | _OTHER_NAMES_THAT_FILE


def _the_operators() -> dict[str, Provider]:
    try:
        return _TABLES.validate_python(settings.CONNECT_MAIL_PROVIDERS)
    except ValueError as error:
        raise SetupError(f"The file in CONNECT_MAIL_PROVIDERS cannot be used. {error}") from None


_the_operators()  # So that a mistake in the file stops the start, and not a later page.
