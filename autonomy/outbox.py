"""The only way out. A reply is committed as `sending` before it is transmitted, so it never leaves twice."""

import logging
from datetime import timedelta
from email.utils import make_msgid
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from autonomy.follow_ups import resolve_if_finished
from autonomy.gates import Hold
from autonomy.models import Decision, Draft, Outgoing, Policy, Revision
from autonomy.recheck import recheck
from connect_site.runtime.tasks import queue
from connect_site.workspaces.models import User
from mail import leases, smtp, threads
from mail.composing import compose
from mail.models import Contact, Message, Thread
from mail.terms import NEED_A_PERSON, State, Step

logger = logging.getLogger(__name__)

SEND = "autonomy.outbox.send_due"
RETRY_MINUTES = (0.25, 1, 5, 15, 30, 60, 120, 240)
UNCERTAIN_ADVICE = "It may have arrived, so Connect will not send it again by itself"


def put(draft: Draft, revision: Revision, *, by: User | None) -> Outgoing:
    """Queues a draft to be sent. The caller holds the thread's lock."""
    Draft.objects.filter(pk=draft.pk).update(status=Draft.Status.RELEASED)
    unanswered = draft.messages.filter(state__in=[State.WAITING, State.DISCARDED, *NEED_A_PERSON])
    unanswered.update(state=State.WAITING, step=Step.SEND, code="", reason="")
    Decision.log(draft, Decision.Outcome.RELEASED, code=draft.code, by=by)
    queue(SEND)
    return Outgoing.objects.create(
        workspace_id=draft.workspace_id,
        draft=draft,
        revision=revision,
        answers=draft.messages.order_by("received_at", "created_at").last(),
        by=by,
    )


def send_due() -> None:
    """Sends the longest-waiting reply that no other worker has taken."""
    for pk in _due(Outgoing.Status.QUEUED).values_list("pk", flat=True)[:20]:
        if outgoing := _commit_to_sending(pk):
            _transmit(outgoing)
            return


def sweep() -> None:
    for outgoing in _due(Outgoing.Status.SENDING):
        _finish(
            outgoing,
            Outgoing.Status.UNCERTAIN,
            f"Connect stopped while sending the reply. {UNCERTAIN_ADVICE}",
        )
    if _due(Outgoing.Status.QUEUED).exists():
        queue(SEND)


def _due(status: str) -> QuerySet[Outgoing]:
    return Outgoing.objects.filter(status=status, not_before__lte=Now()).order_by("not_before")


@transaction.atomic
def _commit_to_sending(pk: UUID) -> Outgoing | None:
    thread = Thread.objects.get(drafts__outgoing=pk)
    Contact.objects.select_for_update(no_key=True).get(pk=thread.contact_id)  # The daily cap spans threads.
    thread = threads.lock(thread)
    outgoing = _due(Outgoing.Status.QUEUED).filter(pk=pk).first()
    if not outgoing:
        return None
    if outgoing.automatic and leases.unworked().filter(thread=thread).exists():
        _withdraw(outgoing)
        return None
    if hold := recheck(outgoing, thread):
        _hold(outgoing, hold)
        return None
    outgoing.mail = _our_message(outgoing, thread)
    outgoing.status = Outgoing.Status.SENDING
    outgoing.attempts += 1
    outgoing.not_before = Now() + timedelta(seconds=settings.CONNECT_TASK_TIMEOUT + 10)
    outgoing.save()
    outgoing.draft.messages.filter(step=Step.SEND).update(reply=outgoing.mail)
    return outgoing


def _transmit(outgoing: Outgoing) -> None:
    message = outgoing.mail
    assert message
    try:
        if not message.mailbox.connected:
            raise smtp.Deferred(f"The mailbox {message.mailbox} is not connected")
        mail = compose(message, automatic=outgoing.automatic)
        refusals = smtp.transmit(message.mailbox, mail, [*message.to, *message.cc])
    except smtp.Deferred as error:
        _retry_later(outgoing, str(error))
    except smtp.Rejected as error:
        _finish(outgoing, Outgoing.Status.FAILED, str(error))
    except smtp.Uncertain as error:
        _finish(outgoing, Outgoing.Status.UNCERTAIN, f"{error}. {UNCERTAIN_ADVICE}")
    except Exception:
        logger.exception("Sending raised")
        _finish(outgoing, Outgoing.Status.UNCERTAIN, f"Sending failed with an error. {UNCERTAIN_ADVICE}")
    else:
        _finish(outgoing, Outgoing.Status.SENT, ". ".join(refusals))


def _our_message(outgoing: Outgoing, thread: Thread) -> Message:
    mailbox, answered = thread.mailbox, outgoing.answers
    automatic_line = Policy.of(thread.workspace).automatic_line if outgoing.automatic else ""
    parts = (outgoing.revision.text, mailbox.signature.strip(), automatic_line)
    message_id = make_msgid(domain=mailbox.address.rpartition("@")[2].encode("idna").decode())
    subject = threads.bare_subject(answered.subject) if answered else thread.subject
    return Message.objects.create(
        workspace=thread.workspace,
        mailbox=mailbox,
        thread=thread,
        ours=True,
        identity=outgoing.pk.hex,
        message_id=message_id,
        references=[one for one in (*answered.references, answered.message_id) if one] if answered else [],
        sender=mailbox.address,
        sender_name=str(outgoing.by or ""),
        to=[thread.contact.address],
        subject=f"Re: {subject or 'Your message'}" if answered else subject,
        text="\n\n".join(filter(None, parts)),
        step=Step.SEND,
    )


def _withdraw(outgoing: Outgoing) -> None:
    """The customer has written again, so all of it gets one new draft."""
    _cancel(outgoing, status=Draft.Status.WITHDRAWN)
    outgoing.draft.messages.filter(step=Step.SEND).update(step="", reason="", attempts=0)
    Decision.log(outgoing.draft, Decision.Outcome.WITHDRAWN, code="wrote_again")


def _hold(outgoing: Outgoing, hold: Hold) -> None:
    _cancel(outgoing, status=Draft.Status.HELD, code=hold.code, reason=hold.reason)
    waiting = outgoing.draft.messages.filter(step=Step.SEND)
    waiting.update(state=State.HELD, step="", code=hold.code, reason=hold.reason)
    Decision.log(outgoing.draft, Decision.Outcome.HELD, code=hold.code)


def _cancel(outgoing: Outgoing, **draft_fields: str) -> None:
    Outgoing.objects.filter(pk=outgoing.pk).update(status=Outgoing.Status.CANCELLED)
    Draft.objects.filter(pk=outgoing.draft_id).update(**draft_fields)
    leases.wake_for(outgoing.draft.thread)


@transaction.atomic
def _retry_later(outgoing: Outgoing, reason: str) -> None:
    if outgoing.attempts > len(RETRY_MINUTES):
        _finish(
            outgoing, Outgoing.Status.FAILED, f"{reason}. Connect gave up after {outgoing.attempts} tries"
        )
        return
    threads.lock(outgoing.draft.thread)
    delay = timedelta(minutes=RETRY_MINUTES[outgoing.attempts - 1])
    if _still_sending(outgoing).update(status=Outgoing.Status.QUEUED, not_before=Now() + delay, mail=None):
        Message.objects.filter(identity=outgoing.pk.hex, workspace=outgoing.workspace_id).delete()
        outgoing.draft.messages.filter(step=Step.SEND).update(reason=f"{reason}. Connect will try again")
        queue(SEND, delay=delay)


@transaction.atomic
def _finish(outgoing: Outgoing, status: Outgoing.Status, reason: str) -> None:
    draft = outgoing.draft
    thread = threads.lock(draft.thread)
    if not _still_sending(outgoing).update(status=status):
        return
    sent = status == Outgoing.Status.SENT
    answered = State.ANSWERED_AUTOMATICALLY if outgoing.automatic else State.ANSWERED_BY_PERSON
    Draft.objects.filter(pk=draft.pk).update(status=Draft.Status.SENT if sent else Draft.Status.FAILED)
    # A bounce can beat us to it, and then has the last word: it clears the step.
    draft.messages.filter(step=Step.SEND).update(
        state=answered if sent else State(status), code="" if sent else status, reason=reason, step=""
    )
    thread.messages.filter(outgoing=outgoing, step=Step.SEND).update(
        state=State(status), reason=reason, step=""
    )
    Decision.log(draft, Decision.Outcome(status), by=outgoing.by)
    if sent:
        resolve_if_finished(thread)
    leases.wake_for(thread)


def _still_sending(outgoing: Outgoing) -> QuerySet[Outgoing]:
    return Outgoing.objects.filter(pk=outgoing.pk, status=Outgoing.Status.SENDING, attempts=outgoing.attempts)
