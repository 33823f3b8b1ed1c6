"""What a rehearsal's page shows."""

from collections import Counter
from typing import Any

from django.db.models import Count, Q

from assistant.models import Rehearsal, RehearsedMail
from assistant.rehearsals import offering
from autonomy.gates import Code

Outcome = RehearsedMail.Outcome
GAPS = "gaps"
REASONS = {
    **dict(Code.choices),
    "blocked": "Blocked by memory",
    "unreadable": "Could not be read",
    "error": "Connect hit an error",
    "self_send": "Your own mail",
    "privacy": "Privacy exclusion",
    "security": "Security or bank notice",
    "machine": "Bounce or auto-reply",
    "irrelevant": "Newsletter or other noise",
}


def summary(rehearsal: Rehearsal) -> dict[str, Any]:
    counts = Counter(dict(rehearsal.mails.values_list("outcome").annotate(Count("pk"))))
    usual = (Outcome.SEND, Outcome.HOLD, Outcome.ESCALATE, Outcome.DROP)
    tabs = [(one.value, one.label, counts[one]) for one in Outcome if one in usual or counts[one]]
    return {
        "rehearsal": rehearsal,
        "busy": rehearsal.offering or not rehearsal.finished,
        "tabs": [*tabs, (GAPS, "Gaps", rehearsal.gaps.count())],
        "would_send": counts[Outcome.SEND],
        "need_a_reply": counts[Outcome.SEND] + counts[Outcome.HOLD] + counts[Outcome.ESCALATE],
        "replies": offering.replies_of(rehearsal).aggregate(
            all=Count("pk"),
            done=Count("pk", filter=Q(offered=True)),
            left=Count("pk", filter=Q(offered=False)),
        ),
    }


def reasons(rehearsal: Rehearsal, outcome: str) -> list[tuple[str, str, int]]:
    """Each code with its words and its count, commonest first."""
    if outcome not in (Outcome.HOLD, Outcome.DROP):
        return []
    codes = rehearsal.mails.filter(outcome=outcome).values_list("code").annotate(mails=Count("pk"))
    return [(code, REASONS.get(code, code), mails) for code, mails in codes.order_by("-mails", "code")]
