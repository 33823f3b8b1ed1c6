"""Mail that a person starts: a new one, or a forward."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from autonomy import drafts, outbox
from autonomy.models import Draft
from autonomy.recheck import why_not_send
from autonomy.revisions import add_revision
from connect_site.errors import Refused
from connect_site.workspaces.models import User
from mail import threads
from mail.contacting import why_not_contact
from mail.models import Attachment, Contact, Mailbox, Message, Thread


@transaction.atomic
def start(mailbox: Mailbox, address: str, subject: str, *, by: User) -> Thread:
    """A new thread, with an empty draft for the person to write."""
    workspace = mailbox.workspace
    if why := why_not_contact(workspace, [address]):
        raise Refused(f"{why}.")
    if Mailbox.within(workspace).filter(address=address.lower()).exists():
        raise Refused(f"{address} is one of your own mailboxes.")
    contact, _ = Contact.objects.get_or_create(workspace=workspace, address=address.lower())
    member = by if by.memberships.filter(workspace=workspace).exists() else None
    thread = Thread.objects.create(
        workspace=workspace, mailbox=mailbox, contact=contact, subject=subject, owner=member
    )
    drafts.begin(thread, by=by)
    return thread


@transaction.atomic
def forward(thread: Thread, to: str, note: str, *, by: User) -> Draft:
    """Sends a thread's mail, with its attachments, to somebody else. The customer still waits for a reply."""
    thread = threads.lock(thread)
    mails = thread.messages.filter(aside=False).order_by("received_at")
    files = list(Attachment.objects.filter(message__in=mails, decoration=False))
    just_now = thread.drafts.filter(to=to.lower(), created_at__gte=timezone.now() - timedelta(minutes=1))
    if just_now.filter(status__in=[Draft.Status.RELEASED, Draft.Status.SENT]).exists():
        raise Refused(f"This thread was forwarded to {to} a moment ago.")
    if not mails:
        raise Refused("This thread has no mail to forward yet.")
    if sum(len(file.content) for file in files) > drafts.MOST_FILE_BYTES:
        raise Refused(
            "This thread's attachments are too large for one mail. Download and share them instead."
        )
    draft = Draft.objects.create(
        workspace=thread.workspace,
        thread=thread,
        purpose=Draft.Purpose.FORWARD,
        to=to.lower(),
        status=Draft.Status.RELEASED,
    )
    if why := why_not_send(draft, by=by):
        raise Refused(f"{why}, so nothing was sent.")
    drafts.copy_files(files, to=draft)
    text = "\n\n".join(filter(None, [note, *map(_quoted, mails)]))
    outbox.put(draft, add_revision(draft, text, (), by=by), by=by)
    return draft


def _quoted(mail: Message) -> str:
    date = timezone.localtime(mail.received_at, mail.workspace.zone)
    sender = f"{mail.sender_name} <{mail.sender}>".strip()
    return (
        f"---------- Forwarded message ----------\nFrom: {sender}\nDate: {date:%d %b %Y %H:%M}\n"
        f"Subject: {mail.subject}\n\n{mail.text}"
    )
