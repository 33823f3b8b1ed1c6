"""The whole hold policy: the gates, in order."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from autonomy.gates import evidence, rules
from autonomy.gates.case import Case, Code, Hold

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gate:
    number: str
    title: str
    rule: Callable[[Case], Hold | None]


@dataclass(frozen=True)
class Result:
    number: str
    title: str
    hold: Hold | None
    floor: int = 0  # For gate 3, the confidence that the draft needed whatever the threshold.


RESTORE = Gate("1a", "Not from before a restore", rules.before_restore)
GATES = (
    Gate("1", "Escalation", rules.escalation),
    RESTORE,
    Gate("2", "Lead status", rules.existing_customer),
    Gate("3", "Confidence", rules.low_confidence),
    Gate("3a", "DMARC and spam marks", evidence.suspect),
    Gate("3a", "Instructions in the mail", evidence.instruction),
    Gate("3a", "May be contacted", evidence.no_contact),
    Gate("3a", "Pricing", evidence.pricing),
    Gate("3a", "Lookups", evidence.lookup),
    Gate("3a", "Requests for a person to settle", evidence.for_a_person),
    Gate("3a", "Promises", evidence.promise),
    Gate("3a", "Every sentence supported", evidence.unsupported),
    Gate("3a", "Every question answered", evidence.unanswered),
    Gate("3a", "Directives", evidence.directive),
    Gate("3a", "Facts agree", evidence.disagreement),
    Gate("3a", "Attachments", evidence.attachment),
    Gate("3a", "Earlier mail", evidence.earlier_mail),
    Gate("3a", "Came from the customer", evidence.forwarded),
    Gate("3a", "Repeats nothing from a form", evidence.posted),
    Gate("3a", "Language", evidence.language),
    Gate("3a", "Writer", evidence.model_failed),
    Gate("3b", "Call notes", rules.call_notes),
    Gate("4", "Auto-send", rules.channel_off),
    Gate("5", "Automation", rules.paused),
)


def judge(case: Case) -> tuple[Result, ...]:
    """Every gate's result. None is skipped, so staff see all that stands in a draft's way."""
    return tuple(
        Result(gate.number, gate.title, _ask(gate, case), rules.floor(case.lead) if gate.number == "3" else 0)
        for gate in GATES
    )


def first_hold(results: Sequence[Result]) -> Hold | None:
    return next((result.hold for result in results if result.hold), None)


def _ask(gate: Gate, case: Case) -> Hold | None:
    try:
        return gate.rule(case)
    except Exception:
        logger.exception("The gate %r raised", gate.title)
        return Hold(Code.GATE_ERROR, f"The “{gate.title}” check failed with an error, so the draft is held")
