"""What follows when staff have answered a thread from their own mail program."""

from uuid import UUID

from django.db import transaction

from autonomy import drafts, outbox
from autonomy.follow_ups import resolve_if_finished
from autonomy.gates import Code
from autonomy.models import Decision, Draft, Outgoing
from autonomy.withdrawing import withdraw_held
from connect_site.runtime.tasks import queue
from mail import leases, threads
from mail.models import Message, Thread


@transaction.atomic
def settle(reply_id: UUID) -> None:
    """Withdraws the draft. A mail that the reply did not reach back to is drafted for again."""
    reply = Message.objects.filter(pk=reply_id).select_related("thread").first()
    if not reply or not reply.thread:
        return
    thread = threads.joined([reply.thread])  # Another worker may be merging it at this moment.
    overtaken = thread.drafts.filter(purpose=Draft.Purpose.REPLY, created_at__lte=reply.created_at)
    overtaken = overtaken.filter(messages__reply=reply)
    for outgoing in Outgoing.objects.filter(draft__in=overtaken, status=Outgoing.Status.QUEUED, by=None):
        outbox.withdraw(outgoing, code=Code.PERSON_REPLIED)
    held = overtaken.filter(status=Draft.Status.HELD).first()
    # One that a person had sent, and that was stopped for this reply, is left for them to decide.
    if held and not held.outgoing.exclude(by=None).filter(draft__code=Code.PERSON_REPLIED).exists():
        withdraw_held(held, code=Code.PERSON_REPLIED)
        if drafts.draftable(thread).exists():
            drafts.redraft(thread, by=None)
    Decision.log(thread, Decision.Outcome.SENT, code="own_mail_program")
    Thread.objects.filter(pk=thread.pk).update(guidance="")
    resolve_if_finished(thread)
    leases.wake_for(thread)
    queue(outbox.OFFER, reply.pk)
