"""Offers what staff really replied as knowledge, one reply a step."""

from django.db import transaction
from django.db.models import F, QuerySet

from assistant.models import Rehearsal, RehearsedMail
from assistant.rehearsals import runs
from assistant.rehearsals.working import MOST_ATTEMPTS
from autonomy.offers.making import offer_from_past
from connect_site.errors import Refused
from connect_site.runtime.tasks import queue

Outcome = RehearsedMail.Outcome


@transaction.atomic
def start(rehearsal: Rehearsal) -> None:
    if not rehearsal.finished:
        raise Refused("Wait until the rehearsal has ended.")
    if not replies_of(rehearsal).filter(offered=False).exists():
        raise Refused("This rehearsal has no past replies left to offer.")
    if Rehearsal.objects.filter(pk=rehearsal.pk, offering=False).update(offering=True, attempts=0):
        queue(runs.WORK)


def stop(rehearsal: Rehearsal) -> None:
    _row(rehearsal).update(offering=False)


def replies_of(rehearsal: Rehearsal) -> QuerySet[RehearsedMail]:
    drafted = rehearsal.mails.filter(outcome__in=[Outcome.SEND, Outcome.HOLD, Outcome.ESCALATE])
    return drafted.exclude(staff_reply="")


def due() -> QuerySet[Rehearsal]:
    return Rehearsal.objects.filter(offering=True).select_related("workspace").order_by("created_at")


def step(rehearsal: Rehearsal) -> None:
    if not (mail := replies_of(rehearsal).filter(offered=False).order_by("number").first()):
        stop(rehearsal)
        return
    _row(rehearsal).update(attempts=F("attempts") + 1)
    with transaction.atomic():
        made = _offer(rehearsal, mail) if rehearsal.attempts < MOST_ATTEMPTS else 0
        if _row(rehearsal).update(offers=F("offers") + made, attempts=0):
            rehearsal.mails.filter(pk=mail.pk).update(offered=True)
        else:
            transaction.set_rollback(True)


def _offer(rehearsal: Rehearsal, mail: RehearsedMail) -> int:
    return offer_from_past(
        rehearsal.workspace,
        question=mail.text or mail.subject,
        reply=mail.staff_reply,
        customer_name=mail.sender_name,
        customer_address=mail.sender,
    )


def _row(rehearsal: Rehearsal) -> QuerySet[Rehearsal]:
    """Empty once it has been stopped."""
    return Rehearsal.objects.filter(pk=rehearsal.pk, offering=True)
