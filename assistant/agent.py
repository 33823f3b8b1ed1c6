"""The agent: triage, ground, remember, draft, decide. It returns an outcome and records nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from assistant import guidance
from assistant.assignment import Assignment
from assistant.deciding import decide
from assistant.grounding import Grounding, ground
from assistant.looking_up import Looked, look_up
from assistant.outcomes import Blocked, NoReply, Outcome
from assistant.reading import read
from assistant.triage import Ask, Reading, triage
from assistant.writers import builtin, model
from assistant.writers.written import Brief, Written
from autonomy.models import Policy
from autonomy.terms import TurnKind
from connect_site.ai.chat import Chat, ModelFailed, chat_for
from mail.models import Thread
from mail.terms import Step
from memory.directives import Directives, directives
from memory.recall import Recalled, recall


def work(
    job: Assignment, *, reading: Reading | None = None, on_step: Callable[[Step], object] = lambda step: None
) -> Outcome:
    """`reading` is for a caller that has already had to triage the mail."""
    thread = job.thread
    policy = Policy.of(thread.workspace)
    reading = reading or read(job, policy)
    if not reading.needs_reply:
        return NoReply(reading)

    on_step(Step.GROUND)
    wait_for_lookups = look_up(job, reading)
    grounding = ground(thread.workspace, reading, subject=job.subject, text=job.text, mailbox=thread.mailbox)
    looked = wait_for_lookups()
    reading, grounding = _still_open(reading, grounding, looked)

    on_step(Step.REMEMBER)
    memories = recall(thread.mailbox, thread.contact, thread.channel)
    rules = guidance.tightened(directives(memories), thread.guidance)
    if rules.block:
        return Blocked(reading, rules.block, looked.records)

    on_step(Step.DRAFT)
    chat = chat_for(thread.workspace)
    brief = _brief(job, reading, grounding, memories, rules)
    brief = replace(brief, details=looked.details, looked_up=bool(looked.answers))
    written, failure = _draft(chat, brief, thread)

    on_step(Step.DECIDE)
    # A translated mail has had its two calls, and is held for its open question whatever a third would say.
    may_ask = not failure and not _needs_translating(brief)
    second_opinion = partial(model.second_opinion, chat) if chat and may_ask else None
    drafted = decide(job, reading, grounding, rules, written, policy, failure, second_opinion, looked)
    return replace(drafted, memories=tuple(memories), records=looked.records)


def _still_open(reading: Reading, grounding: Grounding, looked: Looked) -> tuple[Reading, Grounding]:
    """Without the questions that a record answers. Answering those is giving information."""
    if not looked.answers:
        return reading, grounding
    findings = tuple(one for one in grounding.findings if one.question not in looked.answers)
    questions = tuple(one.question for one in findings)
    kind = TurnKind.INFORMATION if all(one.ask is Ask.INFORMATION for one in questions) else TurnKind.MIXED
    return replace(reading, kind=kind, questions=questions), Grounding(findings)


def _draft(chat: Chat | None, brief: Brief, thread: Thread) -> tuple[Written, str]:
    """The draft and, if the chat model could not write it, why."""
    if not chat:
        return guidance.followed(builtin.write(brief), brief), ""
    try:
        informed = _searched_in_english(chat, brief, thread) if _needs_translating(brief) else brief
        return model.write(chat, informed), ""
    except ModelFailed as failure:
        return guidance.followed(builtin.write(brief), brief), str(failure)


def _needs_translating(brief: Brief) -> bool:
    return brief.reading.language != "en" and not all(one.answered for one in brief.grounding.findings)


def _searched_in_english(chat: Chat, brief: Brief, thread: Thread) -> Brief:
    """The encoders read only English. What this finds is for the writer alone, so it can lift no hold."""
    if not (text := "\n\n".join(model.questions_in_english(chat, brief))):
        return brief
    found = ground(thread.workspace, triage("", text), text=text, mailbox=thread.mailbox)
    return replace(brief, grounding=Grounding((*found.findings, *brief.grounding.findings)))


def _brief(
    job: Assignment, reading: Reading, grounding: Grounding, memories: Sequence[Recalled], rules: Directives
) -> Brief:
    widest_first = sorted((one.row for one in memories), key=lambda row: row.tier)  # Most mails share those.
    return Brief(
        subject=job.subject,
        text=job.text,
        reading=reading,
        grounding=grounding,
        business=job.thread.workspace.name,
        role=job.thread.mailbox.role,
        history=job.history,
        memory=tuple(f"{row.key}: {row.text}" for row in widest_first if row.text),
        guidance=job.thread.guidance,
        also=guidance.facts_to_mention(job.thread.mailbox, job.thread.guidance),
        tone=rules.tone,
        max_words=rules.max_words,
        language=rules.language,
        never_say=rules.never_say,
        attachments=tuple((name, text) for name, text in job.attachments if text),
    )
