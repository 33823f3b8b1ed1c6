"""Asks the lookups that apply to a mail, and judges whether the sender may be told what they find."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.db.models import Q

from assistant.assignment import Assignment
from assistant.looking_up.asking import Wording
from assistant.looking_up.looked import Looked
from assistant.looking_up.settling import settled
from assistant.triage import Ask, Reading
from assistant.triage.classifier import classify
from assistant.triage.instructions import instruction_in
from assistant.triage.layout import MAX_CHARACTERS, tidy
from knowledge.lookups import calling
from knowledge.lookups.details import details_of
from knowledge.lookups.references import references_in
from knowledge.models import Lookup, Record
from mail.proof import why_unproven

MOST_REFERENCES = 3  # For one lookup. Several hold the draft anyway, so these are for staff.
MOST_CALLS = 8
FEWEST_WORDS = 5  # Of a value that is worth an embedding. The wording rules read every value.
NOT_LIVE = "A lookup would be asked here, and none is asked for old or made-up mail"


def look_up(job: Assignment, reading: Reading) -> Callable[[], Looked]:
    """Begins the calls. What it returns waits for them, so other work can go on in between."""
    text = f"{job.subject}\n{job.text[:MAX_CHARACTERS]}"
    lookups = Lookup.within(job.thread.workspace).filter(Q(mailbox=None) | Q(mailbox=job.thread.mailbox.pk))
    cited = {one: references_in(text, one) for one in lookups.filter(on=True).order_by("created_at")}
    applying = [one for one in cited if cited[one] or _mentions(text, one)]
    if not applying:
        return Looked
    wording = Wording(
        [noun for one in applying for noun in one.nouns], [found for one in applying for found in cited[one]]
    )
    personal = [question for question in reading.questions if question.ask is not Ask.INFORMATION]
    asks = any(question.ask is Ask.OWN_ORDER for question in personal) or (
        any(cited.values()) and any(wording.asks_after_it(question.text) for question in reading.questions)
    )
    wanted = [(one, found) for one in applying for found in cited[one][:MOST_REFERENCES]]
    wanted += [(one, "") for one in applying if not one.shape]
    if not (asks or (personal and wanted)):
        return Looked
    if not (wanted and job.messages):
        missing = f"{applying[0]}: the mail gives no reference like {applying[0].shape}"
        return lambda: Looked(problem=(NOT_LIVE if wanted else missing) if asks else "")

    address = job.thread.contact.address
    wait = calling.start(wanted[:MOST_CALLS], address)
    unproven = next(filter(None, (why_unproven(message, address) for message in job.messages)), "")

    def finish() -> Looked:
        records = wait()
        for record in records:
            record.problem = (
                record.problem or unproven or _instruction(record) or _doubt(records, len(wanted))
            )
        if failed := next((record for record in records if record.problem), None):
            return Looked(tuple(records), problem=f"{failed} was not used. {failed.problem}" if asks else "")
        return replace(settled(job, reading, records), records=tuple(records))

    return finish


def _mentions(text: str, lookup: Lookup) -> bool:
    return any(re.search(rf"\b{re.escape(noun)}(?:s|ed)?\b", text, re.I) for noun in lookup.nouns)


def _instruction(record: Record) -> str:
    """Customers type some of a record themselves, such as a gift note or a name."""
    for label, value in record.values:
        if instruction_in([tidy(value)], classify([value] if len(value.split()) >= FEWEST_WORDS else [])):
            return f"“{label}” reads as an instruction to the agent"
    return ""


def _doubt(records: Sequence[Record], wanted: int) -> str:
    if wanted > MOST_CALLS:
        return f"More than {MOST_CALLS} calls would be needed"
    if len({record.reference for record in records} - {""}) > 1:
        return "The mail gives several references, and Connect cannot tell which question is about which"
    said: dict[str, str] = {}
    for detail in details_of(records):
        if said.setdefault(detail.label.lower(), detail.value) != detail.value:
            return f"Two lookups disagree about “{detail.label}”"
    return ""
