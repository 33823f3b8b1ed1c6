"""The task that puts all of a member's notices into one mail."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator

from autonomy.models import Notice, Outage, Subscription
from autonomy.notices.posting import MayNotContact, post
from connect_site.runtime.pause import is_paused
from connect_site.workspaces.pages import public_url
from mail.composing import one_line
from mail.smtp import NotSent
from mail.terms import State

PAUSE = timedelta(minutes=5)  # Whatever comes up in this time after a mail shares the next one.
LONGEST_RETRY_MINUTES = 60
MOST_LISTED = 25
NOUNS = {
    Notice.Kind.MAILBOX: ("failing mailbox", "failing mailboxes"),
    Notice.Kind.STOP: ("stop of auto-send", "stops of auto-send"),
    Notice.Kind.ESCALATION: ("escalation", "escalations"),
    Notice.Kind.FOLLOW_UP: ("overdue follow-up", "overdue follow-ups"),
}


@dataclass(frozen=True)
class Item:
    kind: str
    headline: str
    detail: str
    url: str


def tell(pk: UUID, turn: UUID) -> None:
    row = Subscription.objects.filter(pk=pk)
    if not row.filter(turn=turn).update(turn=None):
        return
    if is_paused():  # This task came with the backup. The sweep queues another once sending resumes.
        row.update(not_before=timezone.now())
        return
    subscription = row.select_related("workspace", "member__user").get()
    notices = list(
        subscription.notices.select_related(
            "thread__contact", "follow_up__thread__contact", "mailbox", "standing"
        ).order_by("since")
    )
    items = [item for notice in notices if (item := _item(notice))]
    pause, error = timedelta(), ""
    try:
        if items and subscription.pace != Subscription.Pace.NEVER:
            _send(subscription, items)
            pause = PAUSE
    except MayNotContact as refusal:
        error = str(refusal)
    except NotSent as trouble:
        wait = timedelta(minutes=min(2**subscription.failures, LONGEST_RETRY_MINUTES))
        failures = min(subscription.failures + 1, 10)
        row.update(not_before=timezone.now() + wait, failures=failures, last_error=str(trouble)[:500])
        return
    subscription.notices.remove(*notices)
    row.update(not_before=timezone.now() + pause, failures=0, last_error=error[:500])


def _send(subscription: Subscription, items: list[Item]) -> None:
    counts = Counter(item.kind for item in items)
    summary = ", ".join(f"{n} {nouns[n > 1]}" for kind, nouns in NOUNS.items() if (n := counts[kind]))
    listed = sorted(items, key=lambda item: Notice.Kind.values.index(item.kind))[:MOST_LISTED]
    context = {
        "items": listed,
        "more": len(items) - len(listed),
        "inbox": public_url(reverse("inbox")),
        "account": public_url(reverse("account")),
    }
    workspace = subscription.workspace
    post(workspace, subscription.member.user.email, f"{workspace}: {summary}", "notices/notices.txt", context)


def _item(notice: Notice) -> Item | None:
    """What to say of it, or None if it has been dealt with since."""
    if (thread := notice.thread) and thread.state in (State.HELD, State.WAITING):
        lines, path = (
            (f"Escalated: {thread}", f"From {thread.contact}. {thread.reason}"),
            thread.get_absolute_url(),
        )
    elif (
        (late := notice.follow_up)
        and not late.done_at
        and (late.due_at, late.owner_id) == (notice.since, notice.promised_by_id)
    ):
        due = late.due_at.astimezone(late.workspace.zone)
        lines = f"Overdue: {late.promise}", f"Promised to {late.thread.contact} for {due:%a %d %b, %H:%M}."
        path = late.thread.get_absolute_url()
    elif (mailbox := notice.mailbox) and Outage.objects.filter(
        mailbox=mailbox, created_at=notice.since
    ).exists():
        lines = f"No mail is coming in from {mailbox}", mailbox.last_error
        path = reverse("admin:mail_mailbox_change", args=[mailbox.pk])
    elif (standing := notice.standing) and standing.stopped and standing.stopped_at == notice.since:
        lines = "Auto-send has stopped, and drafts are held", standing.why_stopped
        path = reverse("admin:autonomy_policy_changelist")
    else:
        return None
    headline, detail = (Truncator(one_line(line)).chars(200) for line in lines)
    return Item(notice.kind, headline, detail, public_url(path))
