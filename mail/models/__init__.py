from mail.models.contacts import Call, Contact, Restriction
from mail.models.mailboxes import Exclusion, Intake, Mailbox
from mail.models.threads import Attachment, Message, RawMail, Thread

__all__ = [
    "Attachment", "Call", "Contact", "Exclusion", "Intake", "Mailbox", "Message", "RawMail", "Restriction",
    "Thread",
]  # fmt: skip
