"""Runs the real filters and the real agent over mail, and sends and keeps nothing."""

import logging
from dataclasses import dataclass, replace

from django.db import InterfaceError, OperationalError

from assistant import agent
from assistant.assignment import Assignment, read_attachments
from assistant.outcomes import Drafted
from autonomy.claims import Claim
from autonomy.gates import Code, Hold
from mail.filters import origin, screen
from mail.models import Contact, Mailbox, Thread
from mail.reading import Letter, read_letter
from mail.rules import rules_for

logger = logging.getLogger(__name__)

ADDRESS = "support@rehearsal.invalid"
WAIVED_GATE = "4"  # Auto-send counts as on and as earned, and nothing is a spot check.


@dataclass(frozen=True)
class Rehearsed:
    letter: Letter
    sender: str
    outcome: str = "hold"  # Or send, escalate or drop.
    code: str = ""
    reason: str = ""
    confidence: float | None = None
    reply: str | None = None
    claims: tuple[Claim, ...] = ()
    sender_name: str = ""
    private: bool = False  # A filter dropped it, and lets no more than its sender and subject be kept.
    holds: tuple[Hold, ...] = ()
    gaps: tuple[str, ...] = ()


def rehearse(mailbox: Mailbox, raw: bytes) -> Rehearsed:
    return rehearse_letter(mailbox, read_letter(raw))


def rehearse_letter(mailbox: Mailbox, letter: Letter) -> Rehearsed:
    """What would happen to this mail, had it just come and started a thread."""
    rules = rules_for(mailbox.workspace)
    source = origin(letter, rules)
    result = Rehearsed(letter, source.customer.address, sender_name=source.customer.name)
    if drop := screen(letter, rules):
        return replace(result, outcome="drop", code=drop.code, reason=drop.reason, private=drop.private)
    if letter.fault:
        return replace(result, code="unreadable", reason=letter.fault)

    known = Contact.within(mailbox.workspace).filter(address=source.customer.address).first()
    contact = known or Contact(workspace=mailbox.workspace, address=source.customer.address)
    job = Assignment(
        thread=Thread(workspace=mailbox.workspace, mailbox=mailbox, contact=contact),
        subject=letter.subject,
        text=letter.text,
        sender_name=source.customer.name,
        forwarded_by=letter.sender.address if source.forwarded else "",
        server_warning=letter.marks.warning,
        attachments=read_attachments(letter.attachments),
        call_notes=known.recent_call_notes() if known else (),
    )
    try:
        outcome = agent.work(job)
    except (OperationalError, InterfaceError):
        raise  # The database is away, which says nothing about this mail.
    except Exception as error:
        logger.exception("Rehearsing a mail raised")
        return replace(result, code="error", reason=f"Connect hit an error ({type(error).__name__})")
    if not isinstance(outcome, Drafted):
        return replace(result, code=outcome.code, reason=outcome.reason)

    case = outcome.case
    holds = tuple(one.hold for one in outcome.results if one.hold and one.number != WAIVED_GATE)
    result = replace(result, confidence=case.confidence / 100, reply=case.text, claims=case.claims)
    result = replace(result, holds=holds, gaps=outcome.gaps)
    if not (hold := next(iter(holds), None)):
        return replace(result, outcome="send", code="passed", reason="Every gate passed")
    outcome_word = "escalate" if hold.code == Code.ESCALATED else "hold"
    return replace(result, outcome=outcome_word, code=hold.code, reason=hold.reason)
