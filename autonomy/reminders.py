"""A follow-up that falls due gets a draft to the customer. That draft is always held."""

from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from autonomy.claims import Claim
from autonomy.gates import Case, Code, Hold, Result, rules
from autonomy.models import Decision, Draft, FollowUp
from autonomy.revisions import add_revision
from autonomy.terms import Verdict
from connect_site.runtime.tasks import wake
from mail import threads
from mail.models import Thread
from mail.terms import NEED_A_PERSON, Stage, State

DUE = Hold(Code.FOLLOW_UP, "A follow-up is due - say how it stands, and send")


def sweep() -> None:
    if _due().exists():
        wake("autonomy.reminders.draft_due")


def draft_due() -> None:
    for follow_up in _due().select_related("thread__contact")[:20]:
        contact = follow_up.thread.contact
        greeting = f"Hello {contact.first_name}," if contact.first_name else "Hello,"
        reminder = f"I am following up on what we told you: “{follow_up.promise}”"
        claims = (
            Claim(greeting, Verdict.COURTESY),
            Claim(reminder, Verdict.UNSUPPORTED, "Only you know whether the promise has been kept"),
        )
        promised = (Claim(follow_up.promise, Verdict.UNSUPPORTED),)
        case = Case("", 0, 0, auto_send=False, claims=promised, call_notes=contact.recent_call_notes())
        _draft(follow_up, f"{greeting}\n\n{reminder}", claims, rules.call_notes(case))


def _due() -> QuerySet[FollowUp]:
    """A thread that has a draft or a mail in hand gets its reminder afterwards."""
    due = FollowUp.objects.filter(done_at=None, drafted=False, due_at__lte=Now()).order_by("due_at")
    return due.exclude(thread__state__in=[State.WAITING, *NEED_A_PERSON]).exclude(thread__stage=Stage.SPAM)


@transaction.atomic
def _draft(follow_up: FollowUp, text: str, claims: tuple[Claim, ...], contradiction: Hold | None) -> None:
    thread = threads.lock(follow_up.thread)
    if not _due().filter(pk=follow_up.pk).update(drafted=True):
        return
    hold = contradiction or DUE
    draft = Draft.objects.create(
        workspace=thread.workspace,
        thread=thread,
        purpose=Draft.Purpose.FOLLOW_UP,
        follow_up=follow_up,
        gates=[asdict(Result("3b", "Call notes", contradiction))],
        code=hold.code,
        reason=hold.reason,
    )
    add_revision(draft, text, claims)
    Thread.objects.filter(pk=thread.pk).update(
        stage=Stage.OPEN, snoozed_until=None, owner=thread.owner or follow_up.owner
    )
    Decision.log(draft, Decision.Outcome.HELD, code=hold.code)
