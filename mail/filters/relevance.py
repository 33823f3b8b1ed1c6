from mail.filters import voice
from mail.filters.case import Case
from mail.filters.rules import Drop


def irrelevant(case: Case) -> Drop | None:
    if case.passed_on or case.in_answered_thread or voice.states_a_need(case):
        return None
    return Drop("irrelevant", "Bulk or automated mail") if voice.is_generated(case) else None
