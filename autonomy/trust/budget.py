"""What the error budget adds to gate 4. It can only hold."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from django.template.defaultfilters import pluralize

from autonomy.gates import Code, Hold, Result
from autonomy.models import Draft, Policy, Standing, Trial
from autonomy.trust import rates, standings
from mail.models import Thread

SPOT_CHECK = Hold(
    Code.SPOT_CHECK,
    "Spot check - chosen at random for a person to read",
    "What you do with it shows whether auto-send is still safe.",
)
TURNED_DOWN = Hold(Code.TURNED_DOWN, "Drafted again - yours to send")


def hold_for(policy: Policy, writer: str) -> Hold | None:
    """It writes nothing and draws nothing, so a rehearsal gets the verdict that real mail would."""
    if not policy.error_budget or not policy.channels:
        return None
    standing = standings.under(policy, writer)
    if standing.earned:
        return None
    if standing.stopped:
        detail = f"{standing.why_stopped} {still_needed(standing)}"
        return Hold(Code.NOT_EARNED, "Auto-send has stopped - spot checks found too many errors", detail)
    return Hold(Code.NOT_EARNED, "Auto-send is waiting for more reviews", still_needed(standing))


def spot_checked(results: Sequence[Result], thread: Thread) -> tuple[Result, ...]:
    """Makes the draw for a real mail. It is blind to gate 3, so the sample suits any threshold."""
    if any(result.hold for result in results if result.number != "3"):
        return tuple(results)
    policy = Policy.of(thread.workspace)
    drawn = policy.error_budget and secrets.randbelow(100) < policy.spot_checks
    return _with_gate_4(results, SPOT_CHECK) if drawn else tuple(results)


def unless_turned_down(results: Sequence[Result], thread: Thread, text: str) -> tuple[Result, ...]:
    """Or "Draft again" would send what somebody has just refused. This hold makes no second trial."""
    held = thread.drafts.filter(status=Draft.Status.HELD).first()
    if not held:
        return tuple(results)
    refused = Trial.objects.filter(draft=held, outcome=Trial.Outcome.DISCARDED).exists()
    same_again = refused and held.revisions.earliest("number").text == text
    was_watched = held.code in (Code.SPOT_CHECK, Code.TURNED_DOWN)
    return _with_gate_4(results, TURNED_DOWN) if same_again or was_watched else tuple(results)


def _with_gate_4(results: Sequence[Result], hold: Hold) -> tuple[Result, ...]:
    return tuple(replace(one, hold=one.hold or hold) if one.number == "4" else one for one in results)


def still_needed(standing: Standing) -> str:
    assert standing.budget
    more = rates.reviews_needed(standing.errors, standing.reviews, standing.budget / 100)
    return (
        f"It takes {more:,} more review{pluralize(more)} without an error to show that fewer than "
        f"{standing.budget}% of drafts are wrong."
    )
