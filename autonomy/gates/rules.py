"""Gates 1 to 5, apart from the many of 3a."""

from autonomy.contradictions import contradiction
from autonomy.gates.case import Case, Code, Hold
from autonomy.terms import Verdict
from mail.terms import TERMINAL_STAGES, Automation, Lead

LOST_LEAD_FLOOR = 90
BEFORE_RESTORE = Hold(
    Code.BEFORE_RESTORE,
    "Connect was restored from a backup, and may have answered this already - check the Sent folder",
)


def escalation(case: Case) -> Hold | None:
    if case.trigger:
        return Hold(
            Code.ESCALATED, f"Escalated to you for human review ({case.trigger.label})", case.trigger_words
        )
    return None


def before_restore(case: Case) -> Hold | None:
    return BEFORE_RESTORE if case.before_restore else None


def existing_customer(case: Case) -> Hold | None:
    if case.lead in (Lead.ACTIVE_CLIENT, Lead.CLOSED):
        return Hold(Code.EXISTING_CUSTOMER, "Existing customers get a person")
    return None


def low_confidence(case: Case) -> Hold | None:
    bar = max(case.threshold, floor(case.lead))
    if case.confidence < bar:
        return Hold(Code.LOW_CONFIDENCE, f"Confidence {case.confidence}% - below the {bar}% threshold")
    return None


def floor(lead: str) -> int:
    return LOST_LEAD_FLOOR if lead == Lead.LOST else 0


def call_notes(case: Case) -> Hold | None:
    said = [claim.text for claim in case.claims if claim.verdict != Verdict.COURTESY]
    if case.call_notes and (found := contradiction(said, case.call_notes)):
        return Hold(
            Code.CALL_NOTES, "Needs review - contradicts call", "Draft: “{}” Call: “{}”".format(*found)
        )
    return None


def channel_off(case: Case) -> Hold | None:
    return case.unearned if case.auto_send else Hold(Code.CHANNEL_OFF, "Auto-send is off for this channel")


def paused(case: Case) -> Hold | None:
    if case.automation != Automation.ON:
        return Hold(Code.PAUSED, "Paused - manual")
    if not case.agent_on:
        return Hold(Code.PAUSED, "Paused - agent off")
    if case.stage in TERMINAL_STAGES:
        return Hold(Code.PAUSED, "Paused - stage")
    if case.guided:  # Whoever gave it is waiting to see the result.
        return Hold(Code.GUIDED, "Redrafted on guidance - yours to send")
    return None
