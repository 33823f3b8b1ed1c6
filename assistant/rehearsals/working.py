"""A step works one mail, and commits its row together with the position after it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, QuerySet

from assistant.models import Chunk, Rehearsal, RehearsedMail
from assistant.outcomes import NoReply
from assistant.rehearsals import gaps, history, replies, runs, uploads
from assistant.rehearsals.found import Found
from assistant.rehearsals.rehearsing import ADDRESS, Rehearsed, rehearse_letter
from connect_site.ai import chat
from knowledge import imports
from mail.files import BLOCK
from mail.filters import mask_codes
from mail.models import Mailbox
from mail.reading import Letter, read_letter
from mail.reading.mime import split_head
from mail.rules import rules_for

MOST_ATTEMPTS = 3
MOST_MAILS = 50_000
Outcome, State = RehearsedMail.Outcome, Rehearsal.State


class Overtaken(Exception):
    """The rehearsal was cancelled while the step was being taken."""


def due() -> QuerySet[Rehearsal]:
    """Knowledge that is being imported goes first, since the rehearsal is to be judged with it."""
    running = Rehearsal.objects.filter(state=State.RUNNING).select_related("workspace", "mailbox")
    return running.exclude(workspace__in=imports.due().values("workspace")).order_by("created_at")


def step(rehearsal: Rehearsal) -> None:
    if rehearsal.attempts >= 2 * MOST_ATTEMPTS:
        return runs.end(rehearsal, State.STOPPED, "Connect could not get past one mail. Its log may say why.")
    runs.unfinished(rehearsal).update(attempts=F("attempts") + 1)
    try:
        if not (found := (uploads if rehearsal.files else history).next_mail(rehearsal)):
            runs.end(rehearsal, State.DONE)
        elif rehearsal.worked >= MOST_MAILS:
            runs.end(rehearsal, State.STOPPED, f"A rehearsal takes the first {MOST_MAILS:,} mails.")
        else:
            _work(rehearsal, found)
    except (Overtaken, Chunk.DoesNotExist):
        if runs.unfinished(rehearsal).exists():
            raise
    return None


def _work(rehearsal: Rehearsal, found: Found) -> None:
    if found.raw is None:
        return _pass_bodiless(rehearsal, found)
    if rehearsal.attempts >= MOST_ATTEMPTS:
        return _skip(rehearsal, found, found.raw[:BLOCK])
    letter, rules = read_letter(found.raw), rules_for(rehearsal.workspace)
    if (found.message and found.message.ours) or replies.is_ours(rehearsal, letter, rules):
        with _moving_on(rehearsal, found, "ours"):
            return replies.keep(rehearsal, letter, rules)
    if rehearsal.mails.filter(identity=letter.identity).exists():
        with _moving_on(rehearsal, found, "copies"):
            return None
    with chat.allowed(rehearsal.uses_model):
        result = rehearse_letter(_mailbox(rehearsal), letter)
    mail = _row(rehearsal, result)
    gaps.read_ahead(rehearsal, result)
    with _moving_on(rehearsal, found, "worked"):
        mail.save()
        return gaps.note(mail, result)


@contextmanager
def _moving_on(rehearsal: Rehearsal, found: Found, count: str = "") -> Iterator[None]:
    counted = {count: F(count) + 1} if count else {}
    with transaction.atomic():
        here = runs.unfinished(rehearsal).filter(position=rehearsal.position)
        if not here.update(attempts=0, **found.moves, **counted):
            raise Overtaken
        yield
        if rehearsal.files:
            uploads.forget_before(rehearsal, found.moves["position"])


def _mailbox(rehearsal: Rehearsal) -> Mailbox:
    """People rehearse before they switch the agent on, and before they have added a mailbox."""
    mailbox = rehearsal.mailbox or Mailbox(workspace=rehearsal.workspace, address=ADDRESS)
    mailbox.agent_on = True
    return mailbox


def _row(rehearsal: Rehearsal, result: Rehearsed) -> RehearsedMail:
    letter = result.letter
    outcome = Outcome.NO_REPLY if result.code == NoReply.code else result.outcome
    mail = _bare_row(rehearsal, letter, outcome, result.code, result.reason)
    if not result.private:
        mail.sender, mail.sender_name, mail.subject = result.sender, result.sender_name, letter.subject
        mail.text = letter.text[: replies.LONGEST_TEXT]
        mail.draft = result.reply or ""
        mail.confidence = None if result.confidence is None else round(100 * result.confidence)
        replies.pair(mail, letter)
    return mail


def _bare_row(rehearsal: Rehearsal, letter: Letter, outcome: str, code: str, reason: str) -> RehearsedMail:
    """No more than may be kept of any mail."""
    return RehearsedMail(
        workspace=rehearsal.workspace,
        rehearsal=rehearsal,
        number=rehearsal.worked,
        identity=letter.identity,
        sent_at=replies.date_of(letter),
        sender=letter.sender.address,
        subject=mask_codes(letter.subject),
        outcome=outcome,
        code=code,
        reason=reason,
    )


def _skip(rehearsal: Rehearsal, found: Found, head: bytes) -> None:
    """Its headers get one try, in case they are what ends the worker."""
    letter = read_letter(split_head(head)[0] if rehearsal.attempts == MOST_ATTEMPTS else b"")
    place = rehearsal.worked + rehearsal.ours + rehearsal.copies + 1
    reason = f"Work on mail number {place:,} was cut short {MOST_ATTEMPTS} times, so it was skipped"
    mail = _bare_row(rehearsal, letter, Outcome.SKIP, "crashed", reason)
    mail.identity = uuid.uuid4().hex
    with _moving_on(rehearsal, found, "worked"):
        mail.save()


def _pass_bodiless(rehearsal: Rehearsal, found: Found) -> None:
    """A mail that was imported without its body is reported as the filter left it."""
    message = found.message
    with _moving_on(rehearsal, found, "worked" if message else ""):
        if message:
            rehearsal.mails.create(
                workspace=rehearsal.workspace,
                number=rehearsal.worked,
                sent_at=message.received_at,
                outcome=Outcome.DROP,
                **{
                    name: getattr(message, name)
                    for name in ("identity", "sender", "subject", "code", "reason")
                },
            )
