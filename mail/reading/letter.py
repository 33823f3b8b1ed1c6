"""A mail once it has been read: plain values, with no NUL, lone surrogate or line break in a header."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mail.terms import Dmarc


@dataclass(frozen=True)
class Address:
    address: str  # Lower case; empty when the mail gives none.
    name: str = ""


@dataclass(frozen=True)
class Attached:
    name: str
    content_type: str
    content: bytes
    decoration: bool = False  # A signature's logo or a cryptographic signature, which nobody needs to read.


@dataclass(frozen=True)
class Report:
    """What a bounce or a complaint says about an earlier mail."""

    complaint: bool
    permanent: bool
    recipients: tuple[str, ...]
    message_ids: tuple[str, ...]
    status: str  # The reporting server's own words, on one line.


@dataclass(frozen=True)
class Marks:
    """What the receiving server made of a mail."""

    dmarc: str = Dmarc.UNKNOWN
    domain: str = ""  # The one that the DMARC result is about.
    spam: bool = False
    passed_at: str = ""  # The server that the topmost header names, if that header passes the mail's author.

    @property
    def warning(self) -> str:
        """Why nothing automatic may answer the mail; empty if nothing here stands in the way."""
        if self.dmarc == Dmarc.FAIL:
            return "Your mail server says that this mail failed DMARC, so its sender may be forged"
        return "Your mail server marked this mail as spam" if self.spam else ""


@dataclass(frozen=True)
class Letter:
    identity: str  # SHA-256 of Message-ID, From, Date, Subject and body: the same mail has the same one.
    sender: Address
    subject: str
    text: str  # What the sender newly wrote, plus anything forwarded; no quoted history or hidden text.
    html: str = ""  # As it came, so not safe to show.
    message_id: str = ""  # With its angle brackets.
    references: tuple[str, ...] = ()  # References, then In-Reply-To; oldest first.
    reply_to: Address | None = None
    to: tuple[Address, ...] = ()
    cc: tuple[Address, ...] = ()
    forwarded_from: Address | None = None
    attachments: tuple[Attached, ...] = ()
    report: Report | None = None
    marks: Marks = Marks()
    headers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # By lower-case name.
    fault: str = ""  # Why the mail could not be read, when it could not.

    def header(self, name: str) -> str:
        """The first header of this lower-case name, or an empty string."""
        return next(iter(self.headers.get(name, ())), "")
