from mail.models.contacts import Call, Contact, Restriction
from mail.models.forms import WebForm
from mail.models.mailboxes import Cursor, Exclusion, Grant, Intake, Mailbox
from mail.models.threads import Attachment, Fingerprint, Message, RawMail, Thread

__all__ = [
    "Attachment", "Call", "Contact", "Cursor", "Exclusion", "Fingerprint", "Grant", "Intake", "Mailbox",
    "Message", "RawMail", "Restriction", "Thread", "WebForm",
]  # fmt: skip
