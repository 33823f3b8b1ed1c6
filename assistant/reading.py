"""Triages all that an assignment holds: each of its messages, and their attachments."""

import re
from dataclasses import replace
from functools import reduce

from assistant.assignment import Assignment
from assistant.triage import Ask, Question, Reading, triage
from autonomy.models import Policy
from autonomy.terms import TurnKind
from mail.terms import Priority

MOST_MESSAGES = 8
FORWARD_HEADERS = re.compile(r"^(?:(?:From|To|Cc|Date|Sent):|-{2,} ?Forwarded).*\n", re.M)
THE_REST = Question("(The rest of these many messages)", "the rest of many messages", Ask.ACTION)


def read(job: Assignment, policy: Policy) -> Reading:
    """One at a time, since in a joined text a plain question hides a complaint that came before it."""
    earlier, readings = [turn.text for turn in job.history], []
    for part in job.parts[:MOST_MESSAGES] or (job.text,):
        text = FORWARD_HEADERS.sub("", part) if job.forwarded_by else part
        readings.append(
            triage(job.subject, text, sender_name=job.sender_name, earlier=earlier, topics=policy.topics)
        )
        earlier = [*earlier, text]
    reading = reduce(joined, readings)
    if len(job.parts) > MOST_MESSAGES:
        reading = joined(reading, Reading(TurnKind.ACTION, Priority.NORMAL, "en", (THE_REST,)))
    if job.posts:
        reading = replace(reading, first_name="")  # The poster chose it, and it may go to a stranger.
    if not job.attachments:
        return reading
    instructions = (triage("", text).instruction for _, text in job.attachments if text)
    return replace(
        reading,
        instruction=reading.instruction or next(filter(None, instructions), ""),
        priority=min(reading.priority, Priority.LOW),  # "Thanks" and a photo is news.
    )


def joined(first: Reading, second: Reading) -> Reading:
    kinds = {one.kind for one in (first, second) if one.questions} or {TurnKind.ACTION}
    questions = {question.text.lower(): question for question in (*first.questions, *second.questions)}
    return replace(
        first if first.trigger else second,
        kind=kinds.pop() if len(kinds) == 1 else TurnKind.MIXED,
        priority=min(first.priority, second.priority),
        language=first.language if second.language == "en" else second.language,
        questions=tuple(questions.values()),
        instruction=first.instruction or second.instruction,
        unsubscribes=first.unsubscribes or second.unsubscribes,
        first_name=second.first_name or first.first_name,
    )
