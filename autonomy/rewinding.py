"""The installation that was backed up went on working, so it may have answered whatever the backup shows
as unanswered. This hands all of that to a person."""

from dataclasses import asdict

from django.db.models import F, Value
from django.db.models.functions import Concat

from autonomy import copies, outbox
from autonomy.gates import Code, Result
from autonomy.gates.order import RESTORE
from autonomy.gates.rules import BEFORE_RESTORE
from autonomy.models import Draft
from mail.models import Message, Thread
from mail.terms import NEED_A_PERSON, State


def rewind() -> None:
    """Runs inside the restore's transaction. Mail that is still to be drafted meets the gate instead."""
    Thread.objects.exclude(lease=None).update(lease=None, leased_until=None)
    outbox.rewind()
    copies.rewind()
    for draft in Draft.objects.filter(status=Draft.Status.HELD).iterator():
        _add_hold(draft)
    unwarned = Message.objects.filter(ours=False, state__in=NEED_A_PERSON).exclude(
        reason__endswith=BEFORE_RESTORE.reason
    )
    unwarned.update(reason=Concat(F("reason"), Value(f". {BEFORE_RESTORE.reason}")))


def _add_hold(draft: Draft) -> None:
    """As if the gate had held it. An escalation, or a reason that no gate gave, still comes first."""
    why = {}
    if draft.code != Code.ESCALATED and draft.code in draft.hold_codes:
        why = {"code": BEFORE_RESTORE.code, "reason": BEFORE_RESTORE.reason}
        draft.messages.filter(state=State.HELD).update(**why)
    others = [result for result in draft.gates if result["number"] != RESTORE.number]
    held = asdict(Result(RESTORE.number, RESTORE.title, BEFORE_RESTORE))
    gates = sorted([*others, held], key=lambda result: result["number"])
    Draft.objects.filter(pk=draft.pk).update(gates=gates, **why)
