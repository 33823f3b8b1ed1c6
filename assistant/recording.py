"""Turns the agent's outcome, or its failure, into rows."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction

from assistant.outcomes import Blocked, Drafted, NoReply, Outcome
from autonomy import acknowledgements, drafts, outbox
from autonomy.follow_ups import resolve_if_finished
from autonomy.gates import Code
from autonomy.models import Decision, Draft
from autonomy.revisions import add_revision
from autonomy.withdrawing import withdraw_held
from knowledge import gaps
from knowledge.models import Lookup, Record
from mail import leases
from mail.contacting import restrict
from mail.leases import Lease
from mail.models import Restriction, Thread
from mail.terms import State


@transaction.atomic
def record(lease: Lease, outcome: Outcome) -> None:
    thread = leases.end(lease)
    if not thread:
        return
    if isinstance(outcome, NoReply):
        thanks = [message.pk for message in lease.messages if message.state == State.WAITING]
        lease.rows.filter(pk__in=thanks).update(
            state=State.NO_REPLY_NEEDED, code=outcome.code, reason=outcome.reason
        )
        Decision.log(thread, Decision.Outcome.NO_REPLY)
        if thread.drafts.filter(status=Draft.Status.HELD).exclude(messages__in=thanks).exists():
            return  # An earlier question, or a follow-up, still waits with its draft.

    Thread.objects.filter(pk=thread.pk).update(priority=outcome.reading.priority)
    replaced = _withdraw_held(thread)
    by_mail = not all(message.posted for message in lease.messages)  # A form takes anybody's address.
    if by_mail and outcome.reading.unsubscribes and not outcome.reading.instruction:
        restrict(thread.workspace, thread.contact.address, Restriction.Kind.UNSUBSCRIBED, "Asked us by mail")
    if not isinstance(outcome, NoReply):
        _keep_records(lease, outcome.records)
    match outcome:
        case NoReply():
            resolve_if_finished(thread)
        case Blocked():
            lease.rows.update(state=State.BLOCKED, code=outcome.code, reason=outcome.reason)
            Decision.log(thread, Decision.Outcome.BLOCKED)
        case Drafted():
            _record_draft(lease, thread, outcome, replaced)


@transaction.atomic
def record_failure(lease: Lease, reason: str) -> None:
    if thread := leases.end(lease):
        lease.rows.filter(state=State.WAITING).update(state=State.FAILED, code="error", reason=reason)
        Decision.log(thread, Decision.Outcome.FAILED, code="error")


def _record_draft(lease: Lease, thread: Thread, outcome: Drafted, replaced: Draft | None) -> None:
    case, hold = outcome.case, outcome.hold
    looked_up = any(not record.problem for record in outcome.records)
    draft = Draft.objects.create(
        workspace=thread.workspace,
        thread=thread,
        cc=replaced.cc if replaced and hold and not looked_up else [],  # That is for the sender alone.
        writer=outcome.writer,
        kind=outcome.kind,
        match=outcome.grounding.match,
        confidence=case.confidence,
        trigger=case.trigger or "",
        memory=[one.as_it_stands() for one in outcome.memories],
        gates=[asdict(result) for result in outcome.results],
        code=hold.code if hold else "",
        reason=hold.reason if hold else "",
    )
    draft.messages.set(lease.messages)
    revision = add_revision(draft, case.text, case.claims)
    gaps.note(lease.messages[-1], outcome.gaps)
    if hold:
        drafts.copy_files(replaced.files.all() if replaced else (), to=draft)
        lease.rows.update(state=State.HELD, code=hold.code, reason=hold.reason)
        escalated = hold.code == Code.ESCALATED
        Decision.log(
            draft, Decision.Outcome.ESCALATED if escalated else Decision.Outcome.HELD, code=hold.code
        )
        acknowledgements.send_once(draft)
    else:
        outbox.put(draft, revision, by=None)


def _keep_records(lease: Lease, records: Sequence[Record]) -> None:
    Record.objects.filter(message__in=lease.messages).update(replaced=True)
    for record in records:
        record.message = lease.messages[-1]
        # It may have been removed since.
        record.lookup = Lookup.objects.filter(pk=str(record.lookup_id)).first()
        record.save()


def _withdraw_held(thread: Thread) -> Draft | None:
    if held := thread.drafts.filter(status=Draft.Status.HELD).first():
        withdraw_held(held, code="redrafted")
    return held
