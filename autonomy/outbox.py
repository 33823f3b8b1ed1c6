"""The only way out. A reply is committed as `sending` before it is transmitted, so it never leaves twice."""

import logging
import time
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import partial
from itertools import product
from uuid import UUID

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import Min, QuerySet
from django.db.models.functions import Now

from autonomy import copies
from autonomy.follow_ups import resolve_if_finished, settle_promises
from autonomy.gates import Code, Hold, rules
from autonomy.models import Decision, Draft, Outgoing, Revision
from autonomy.models.outgoing import due, sending_deadline
from autonomy.our_mail import our_message
from autonomy.recheck import recheck
from connect_site.errors import Refused
from connect_site.runtime.advisory import locked_if_free
from connect_site.runtime.pause import is_paused
from connect_site.runtime.tasks import queue, wake
from connect_site.workspaces.models import User
from mail import leases, smtp, threads
from mail.models import Contact, Message, Thread
from mail.terms import NEED_A_PERSON, State, Step

logger = logging.getLogger(__name__)

SEND = "autonomy.outbox.send_due"
OFFER = "autonomy.offers.making.offer_from_reply"
UNDO_SECONDS = 10
LINES = 2  # Replies of one mailbox in transit at once, so that a silent server ties up no more workers.
PATIENCE_SECONDS = 60  # For the database to come back, when we know what became of a reply.
ASIDES: dict[str, str] = {
    Draft.Purpose.FORWARD: Decision.Outcome.FORWARDED,
    Draft.Purpose.ACKNOWLEDGEMENT: Decision.Outcome.ACKNOWLEDGED,
}
UNCERTAIN_ADVICE = "It may have arrived, so Connect will not send it again by itself"
PAUSED = "Sending is paused after a restore. The reply leaves when the operator resumes it"


def put(draft: Draft, revision: Revision, *, by: User | None) -> Outgoing:
    """Queues a draft to be sent; a person's after a pause in which to undo it. The caller holds the lock."""
    Draft.objects.filter(pk=draft.pk).update(status=Draft.Status.RELEASED)
    unanswered = draft.messages.filter(state__in=[State.WAITING, State.DISCARDED, *NEED_A_PERSON])
    unanswered.update(state=State.WAITING, step=Step.SEND, code="", reason=PAUSED if is_paused() else "")
    if not draft.aside:
        Decision.log(draft, Decision.Outcome.RELEASED, code=draft.code, by=by)
    pause = timedelta(seconds=UNDO_SECONDS if by else 0)
    outgoing = Outgoing.objects.create(
        workspace_id=draft.workspace_id,
        draft=draft,
        revision=revision,
        answers=draft.messages.order_by("received_at", "created_at").last(),
        by=by,
        not_before=Now() + pause,
    )
    queue(SEND, delay=pause)
    return outgoing


def take_back(draft: Draft, *, by: User) -> None:
    """Holds a released draft again, if it has not begun to leave. The caller holds the thread's lock."""
    outgoing = draft.outgoing.exclude(status=Outgoing.Status.CANCELLED).first()
    if not outgoing:
        raise Refused("This reply is not in the outbox any more.")
    if outgoing.status != Outgoing.Status.QUEUED:
        raise Refused("Too late: the reply has already gone to the mail server.")
    _hold(outgoing, Hold(Code(draft.code or Code.READY), draft.reason or f"Taken back by {by}"))


def send_due() -> None:
    """Sends the longest-waiting reply of a mailbox that has a line free."""
    mailboxes = _next_up().values_list("draft__thread__mailbox").annotate(first=Min("not_before"))
    for (mailbox_id, _), line in product(mailboxes.order_by("first"), range(LINES)):
        with locked_if_free(f"sending {mailbox_id} {line}") as ours:
            outgoing = _take_next(mailbox_id) if ours else None
            if not outgoing:
                continue
            _wake_if_due()  # For the next free worker.
            _transmit(outgoing)
        _wake_if_due()  # For the line that this leaves.
        return


def hurry(mailbox_id: UUID) -> None:
    """Replies that the mailbox's server has put off are due at once."""
    put_off = Outgoing.objects.filter(status=Outgoing.Status.QUEUED, attempts__gt=0)
    if put_off.filter(draft__thread__mailbox=mailbox_id).update(not_before=Now()):
        wake(SEND)


def sweep() -> None:
    for outgoing in due(Outgoing, Outgoing.Status.SENDING):
        _finish(
            outgoing,
            Outgoing.Status.UNCERTAIN,
            f"Connect stopped while sending the reply. {UNCERTAIN_ADVICE}",
        )
    _wake_if_due()


def rewind() -> None:
    """Empties a backup's outbox, any of which may have left since. A reply is held again if it can be."""
    for outgoing in Outgoing.objects.filter(status__in=[Outgoing.Status.QUEUED, Outgoing.Status.SENDING]):
        draft = outgoing.draft
        if outgoing.status == Outgoing.Status.QUEUED and draft.purpose == Draft.Purpose.FORWARD:
            _begin_sending(outgoing, draft.thread)  # A forward cannot be held, and must not vanish.
        if outgoing.status == Outgoing.Status.SENDING:
            _finish(outgoing, Outgoing.Status.UNCERTAIN, rules.BEFORE_RESTORE.reason)
        else:
            _stop(outgoing, rules.BEFORE_RESTORE)


def _wake_if_due() -> None:
    if _next_up().exists():
        wake(SEND)


def _take_next(mailbox_id: UUID) -> Outgoing | None:
    for pk in _next_up().filter(draft__thread__mailbox=mailbox_id).values_list("pk", flat=True)[:20]:
        try:
            if outgoing := _commit_to_sending(pk):
                return outgoing
        except (OperationalError, InterfaceError):
            raise  # The database is away, and the sweep will bring us back.
        except Exception:
            logger.exception("Preparing reply %s raised", pk)
            _give_up(pk)  # Or it would stay at the head of the outbox, in front of the mailbox's other mail.
    return None


def _next_up() -> QuerySet[Outgoing]:
    """During the pause people's replies wait, and the recheck turns back whatever is automatic."""
    queued = due(Outgoing, Outgoing.Status.QUEUED)
    return queued.filter(by=None) if is_paused() else queued


@transaction.atomic
def _commit_to_sending(pk: UUID) -> Outgoing | None:
    thread = Thread.objects.get(drafts__outgoing=pk)
    Contact.objects.select_for_update(no_key=True).get(pk=thread.contact_id)  # The daily cap spans threads.
    thread = threads.lock(thread)
    outgoing = due(Outgoing, Outgoing.Status.QUEUED).filter(pk=pk).first()
    if not outgoing:
        return None
    if outgoing.automatic and not outgoing.draft.aside and leases.unworked().filter(thread=thread).exists():
        withdraw(outgoing, code="wrote_again")  # So that all of it gets one reply.
        return None
    if hold := recheck(outgoing, thread):
        _stop(outgoing, hold)
        return None
    _begin_sending(outgoing, thread)
    return outgoing


def _begin_sending(outgoing: Outgoing, thread: Thread) -> None:
    outgoing.mail = our_message(outgoing, thread)
    outgoing.status = Outgoing.Status.SENDING
    outgoing.attempts += 1
    outgoing.not_before = sending_deadline()
    outgoing.save()
    outgoing.draft.messages.filter(step=Step.SEND).update(reply=outgoing.mail)


@transaction.atomic
def _give_up(pk: UUID) -> None:
    threads.lock(Thread.objects.get(drafts__outgoing=pk))
    if outgoing := Outgoing.objects.filter(pk=pk, status=Outgoing.Status.QUEUED).first():
        _stop(
            outgoing,
            Hold(Code.GATE_ERROR, "Connect hit an error while preparing the reply, and sent nothing"),
        )


def _transmit(outgoing: Outgoing) -> None:
    record = _hand_over(outgoing)
    until = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return record()
        except (OperationalError, InterfaceError):
            if time.monotonic() > until:
                raise  # The sweep will call it uncertain.
            connection.close()
            time.sleep(1)


def _hand_over(outgoing: Outgoing) -> Callable[[], None]:
    """Gives the reply to the mail server. Returns how to record what became of it."""
    message = outgoing.mail
    assert message
    try:
        refusals = smtp.transmit(message.mailbox, bytes(message.raw.content), [*message.to, *message.cc])
    except smtp.Deferred as error:
        return partial(_retry_later, outgoing, str(error))
    except smtp.Rejected as error:
        return partial(_finish, outgoing, Outgoing.Status.FAILED, str(error))
    except smtp.Uncertain as error:
        return partial(_finish, outgoing, Outgoing.Status.UNCERTAIN, f"{error}. {UNCERTAIN_ADVICE}")
    except Exception:
        logger.exception("Sending raised")
        reason = f"Sending failed with an error. {UNCERTAIN_ADVICE}"
        return partial(_finish, outgoing, Outgoing.Status.UNCERTAIN, reason)
    return partial(_finish, outgoing, Outgoing.Status.SENT, "", refusals)


def withdraw(outgoing: Outgoing, *, code: str) -> None:
    """Takes a queued reply out, and leaves what it would have answered to be drafted for again."""
    outgoing.draft.messages.filter(step=Step.SEND).update(step="", reason="", attempts=0)
    _cancel(outgoing, status=Draft.Status.WITHDRAWN)
    Decision.log(outgoing.draft, Decision.Outcome.WITHDRAWN, code=code)


def _stop(outgoing: Outgoing, hold: Hold) -> None:
    _hold(outgoing, hold)
    if not outgoing.draft.aside:
        Decision.log(outgoing.draft, Decision.Outcome.HELD, code=hold.code)


def _hold(outgoing: Outgoing, hold: Hold) -> None:
    draft = outgoing.draft
    # A forward or a note has no place in the inbox, and a thread has room for one held draft.
    set_aside = draft.aside or draft.thread.drafts.filter(status=Draft.Status.HELD).exists()
    status = Draft.Status.WITHDRAWN if set_aside else Draft.Status.HELD
    _cancel(outgoing, status=status, code=hold.code, reason=hold.reason)
    draft.messages.filter(step=Step.SEND).update(
        state=State.HELD, step="", code=hold.code, reason=hold.reason
    )


def _cancel(outgoing: Outgoing, **draft_fields: str) -> None:
    Outgoing.objects.filter(pk=outgoing.pk).update(status=Outgoing.Status.CANCELLED)
    Draft.objects.filter(pk=outgoing.draft_id).update(**draft_fields)
    leases.wake_for(outgoing.draft.thread)


@transaction.atomic
def _retry_later(outgoing: Outgoing, reason: str) -> None:
    if not (delay := smtp.pause_after(outgoing.attempts)):
        _finish(
            outgoing, Outgoing.Status.FAILED, f"{reason}. Connect gave up after {outgoing.attempts} tries"
        )
        return
    threads.lock(outgoing.draft.thread)
    if _still_sending(outgoing).update(status=Outgoing.Status.QUEUED, not_before=Now() + delay, mail=None):
        Message.objects.filter(identity=outgoing.pk.hex, workspace=outgoing.workspace_id).delete()
        outgoing.draft.messages.filter(step=Step.SEND).update(reason=f"{reason}. Connect will try again")
        queue(SEND, delay=delay)


@transaction.atomic
def _finish(
    outgoing: Outgoing, status: Outgoing.Status, reason: str, refusals: Mapping[str, smtp.NotSent] = {}
) -> None:
    draft = outgoing.draft
    thread = threads.lock(draft.thread)
    if not _still_sending(outgoing).update(status=status):
        return
    sent = status == Outgoing.Status.SENT
    answered = State.ANSWERED_AUTOMATICALLY if outgoing.automatic else State.ANSWERED_BY_PERSON
    Draft.objects.filter(pk=draft.pk).update(status=Draft.Status.SENT if sent else Draft.Status.FAILED)
    # A bounce can beat us to it, and then has the last word: it clears the step.
    code = "" if sent else status
    theirs = draft.messages.filter(step=Step.SEND).update(
        state=answered if sent else State(status), code=code, reason=reason, step=""
    )
    # With no customer's mail to carry a failure into the inbox, our own does, by having a code.
    thread.messages.filter(outgoing=outgoing, step=Step.SEND).update(
        state=State(status), code="" if theirs or outgoing.automatic else code, reason=reason, step=""
    )
    if sent and not thread.mailbox.files_sent_mail:
        thread.messages.filter(outgoing=outgoing).update(to_file=True)
    if not sent:
        Thread.objects.filter(pk=thread.pk).update(snoozed_until=None)
    outcome = ASIDES.get(draft.purpose, status) if sent else status
    Decision.log(draft, outcome, by=outgoing.by)
    if not draft.aside and status != Outgoing.Status.FAILED:
        settle_promises(outgoing)
        Thread.objects.filter(pk=thread.pk).update(guidance="")
    if not draft.aside and sent:
        thread.messages.filter(ours=True, aside=False).exclude(code="").update(code="")  # Now made good.
        resolve_if_finished(thread)
        if outgoing.revision.by_id:
            queue(OFFER, outgoing.mail_id)
    if outgoing.mail:
        copies.note(outgoing.mail, refusals)
    leases.wake_for(thread)


def _still_sending(outgoing: Outgoing) -> QuerySet[Outgoing]:
    return Outgoing.objects.filter(pk=outgoing.pk, status=Outgoing.Status.SENDING, attempts=outgoing.attempts)
