"""Drafts put to the real gates without the agent, and long histories of reviews."""

import uuid
from dataclasses import asdict

from django.utils import timezone

from autonomy.claims import Claim
from autonomy.gates import Case, first_hold, judge
from autonomy.models import Draft, Policy
from autonomy.models.trust import Trial
from autonomy.revisions import add_revision
from autonomy.terms import Verdict
from autonomy.trust import budget, standings
from mail.models import Contact, Mailbox, Thread

TEXT = "Thank you for your message."


def set_policy(workspace, **fields):
    policy = Policy.objects.update_or_create(workspace=workspace, defaults=fields)[0]
    standings.follow(policy)
    return policy


def gated(policy, *, channel="email", writer="built-in", confidence=95, promise=False, **more):
    case = Case(
        TEXT,
        confidence,
        policy.threshold,
        policy.auto_sends(channel),
        (Claim(TEXT, Verdict.COURTESY, promise=promise),),
        unearned=budget.hold_for(policy, writer),
        **more,
    )
    return case, judge(case)


def drafted(workspace, *, drawn=False, subject="Paddles", **about):
    case, results = gated(Policy.of(workspace), **about)
    gates = [asdict(result) for result in results]
    hold = first_hold(results)
    if drawn:
        next(gate for gate in gates if gate["number"] == "4")["hold"] = asdict(budget.SPOT_CHECK)
        hold = hold or budget.SPOT_CHECK
    own = {"workspace": workspace}
    mailbox = Mailbox.within(workspace).first() or Mailbox.objects.create(
        address=f"help@{workspace.slug}.example", connected=False, **own
    )
    contact = Contact.objects.create(address=f"{uuid.uuid4().hex[:8]}@post.example", lead=case.lead, **own)
    thread = Thread.objects.create(
        mailbox=mailbox, contact=contact, subject=subject, channel=about.get("channel", "email"), **own
    )
    draft = Draft.objects.create(
        thread=thread,
        writer=about.get("writer", "built-in"),
        confidence=case.confidence,
        gates=gates,
        code=hold.code if hold else "",
        reason=hold.reason if hold else "",
        **own,
    )
    add_revision(draft, TEXT, case.claims)
    return draft


def reviewed(workspace, count, outcome="unchanged", *, writer="built-in", **fields):
    fields = {"channel": "email", "confidence": 95, "drafted_at": timezone.now()} | fields
    with standings.changing(workspace, writer):
        Trial.objects.bulk_create(
            Trial(workspace=workspace, writer=writer, outcome=outcome, **fields) for _ in range(count)
        )
