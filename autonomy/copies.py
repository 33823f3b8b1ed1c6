"""Those in Cc whom the mail server did not take with the rest: each is retried alone, or fails in sight."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from autonomy.models import Copy
from autonomy.models.outgoing import due, sending_deadline
from connect_site.runtime.pause import is_paused
from connect_site.runtime.tasks import wake
from mail import smtp, threads
from mail.contacting import why_not_contact
from mail.models import Message, Thread
from mail.terms import Stage, State

SEND = "autonomy.copies.send_due"


def note(mail: Message, refusals: Mapping[str, smtp.NotSent]) -> None:
    for recipient, refusal in refusals.items():
        copy = Copy.objects.create(workspace_id=mail.workspace_id, mail=mail, recipient=recipient)
        _settle(copy, refusal)


def send_due() -> None:
    if is_paused():
        return
    copy = due(Copy, Copy.Status.QUEUED).first()
    claim = {"status": Copy.Status.SENDING, "attempts": F("attempts") + 1, "not_before": sending_deadline()}
    if not copy or not due(Copy, Copy.Status.QUEUED).filter(pk=copy.pk).update(**claim):
        return
    copy.refresh_from_db()
    try:
        if why := why_not_contact(copy.workspace, [copy.recipient]):
            raise smtp.Rejected(why)
        smtp.transmit(copy.mail.mailbox, bytes(copy.mail.raw.content), [copy.recipient])
    except smtp.NotSent as trouble:
        _settle(copy, trouble)
    else:
        _settle(copy, None)


def sweep() -> None:
    for copy in due(Copy, Copy.Status.SENDING):
        _settle(copy, smtp.Uncertain("Connect stopped while sending it"))
    if due(Copy, Copy.Status.QUEUED).exists() and not is_paused():
        wake(SEND)


def rewind() -> None:
    """Any copy that a backup shows as unsent may have left since."""
    Copy.objects.filter(status=Copy.Status.QUEUED).update(status=Copy.Status.SENDING)
    for copy in Copy.objects.filter(status=Copy.Status.SENDING):
        _settle(copy, smtp.Uncertain("Connect was restored from a backup before it could tell"))


@transaction.atomic
def _settle(copy: Copy, trouble: smtp.NotSent | None) -> None:
    row = Copy.objects.filter(pk=copy.pk, status=Copy.Status.SENDING)
    if not trouble:
        row.update(status=Copy.Status.SENT, reason="")
    elif isinstance(trouble, smtp.Deferred) and (delay := smtp.pause_after(copy.attempts)):
        row.update(status=Copy.Status.QUEUED, reason=str(trouble), not_before=Now() + delay)
    else:
        status = Copy.Status.UNCERTAIN if isinstance(trouble, smtp.Uncertain) else Copy.Status.FAILED
        assert copy.mail.thread
        thread = threads.lock(copy.mail.thread)
        if row.update(status=status, reason=str(trouble)):
            what = "may not have arrived" if status == Copy.Status.UNCERTAIN else "was not delivered"
            reason = f"The reply left, but the copy to {copy.recipient} {what}. {trouble}"
            Message.objects.filter(pk=copy.mail_id).update(state=State(status), code=Copy.LOST, reason=reason)
            Thread.objects.filter(pk=thread.pk, stage=Stage.RESOLVED).update(stage=Stage.OPEN)
            Thread.objects.filter(pk=thread.pk).update(snoozed_until=None)
