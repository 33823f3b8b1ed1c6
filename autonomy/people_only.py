"""Drafts that an API key may not send, since a program cannot look where a person would look first."""

from autonomy.gates import Code
from autonomy.models import Decision, Draft
from autonomy.recheck import predate_restore
from mail.terms import State


def why_only_a_person(draft: Draft) -> str:
    """Empty if a key may send it."""
    if draft.hold_codes == {Code.SPOT_CHECK}:
        return "This draft is a spot check"
    if predate_restore(draft.messages.filter(reply=None)):
        return "Connect was restored from a backup, and may have answered this mail already"
    if draft.code in (Code.PERSON_REPLIED, Code.ANSWERED_BEFORE):
        return "This mail may have been answered already"
    if draft.thread.messages.filter(state=State.UNCERTAIN).exclude(code="").exists():
        return "An earlier reply in this thread may have arrived"
    if draft.decisions.filter(outcome=Decision.Outcome.UNDONE, by__is_key=False).exists():
        return "A member of staff has taken this draft back"
    return ""
