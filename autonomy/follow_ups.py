import re
from datetime import datetime, timedelta

from django.utils import timezone

from autonomy.models import FollowUp, Revision
from connect_site.workspaces.models import User
from mail.models import Thread
from mail.terms import NEED_A_PERSON, Stage, State

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
CLOSE_OF_DAY = 17


def own_promises(revision: Revision, *, by: User) -> None:
    """Whoever sends a promise that nobody owns comes to own it."""
    thread = revision.draft.thread
    now = timezone.localtime(timezone=thread.workspace.zone)
    for sentence in revision.sentences.filter(promise=True):
        if not thread.follow_ups.filter(promise=sentence.text, done_at=None).exists():
            FollowUp.objects.create(
                workspace=thread.workspace,
                thread=thread,
                promise=sentence.text,
                owner=by,
                due_at=due_time(sentence.text, now),
            )


def due_time(promise: str, now: datetime) -> datetime:
    """The end of the day that a promise names, or else of the next working day."""
    words = promise.lower()
    if named := [index for index, day in enumerate(WEEKDAYS) if day in words]:
        days = (named[0] - now.weekday()) % 7 or 7
    elif re.search(r"\b(today|tonight|this (morning|afternoon|evening))\b", words):
        days = 0
    elif "tomorrow" in words:
        days = 1
    elif within := re.search(r"\b(?:in|within) (\d{1,2}) (?:working |business )?days", words):
        days = int(within[1])
    else:
        days = {4: 3, 5: 2}.get(now.weekday(), 1)
    due = (now + timedelta(days=days)).replace(hour=CLOSE_OF_DAY, minute=0, second=0, microsecond=0)
    return max(due, now + timedelta(hours=1))


def resolve_if_finished(thread: Thread) -> None:
    """Resolves a thread in which no mail waits, unless a follow-up is open. The caller holds its lock."""
    if thread.messages.filter(ours=False, state__in=[State.WAITING, *NEED_A_PERSON]).exists():
        return
    stage = Stage.WAITING if thread.follow_ups.filter(done_at=None).exists() else Stage.RESOLVED
    Thread.objects.filter(pk=thread.pk).exclude(stage=Stage.SPAM).update(stage=stage)
