"""What a sender's own records settle, and what they leave to a person."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, date, datetime
from itertools import chain

from assistant.assignment import Assignment
from assistant.looking_up.asking import ARRIVAL, ITEMS, MORE_TO_IT, STATUS, Wording
from assistant.looking_up.looked import Looked
from assistant.triage import Question, Reading
from assistant.triage.classifier import classify
from assistant.triage.clauses import clauses_of
from assistant.triage.courtesy import courtesy_of
from assistant.triage.layout import MAX_CHARACTERS, SIGN_OFF, lay_out
from assistant.triage.patterns import any_of
from assistant.triage.words import terms
from knowledge.lookups.details import Detail, details_of
from knowledge.models import Record
from mail.threads import bare_subject

_ARRIVED = re.compile(r"(?:delivered|collected|completed?)\b", re.I)
_PLAIN_SUBJECT = (
    "hello quick question query enquiry inquiry help information request checking chasing recent number "
    "status update progress tracking shipping dispatch delivery date eta parcel package"
)
_AWAITS_REPLY = any_of(
    r"^(?:many )?thanks?(?: you)? in advance\W*$|^(?:i )?look forward to hearing from you\W*$"
)


def settled(job: Assignment, reading: Reading, records: Sequence[Record]) -> Looked:
    details = details_of(records)
    wording = Wording(_nouns(records, details), [record.reference for record in records])
    status = tuple(one for one in details if STATUS.search(one.label))
    answers = {}
    for question in reading.questions:
        chases = wording.says_it_is_not_here(question.text) and wording.is_background(question.text)
        if asked := status if chases else wording.fields_asked(question.text, details):
            answers[question] = asked
    if answers:  # Triage may take "Order HM-1042." for a matter of its own.
        rest = (question for question in reading.questions if question not in answers)
        answers |= {question: () for question in rest if wording.is_background(question.text)}
    needed = {one for asked in answers.values() for one in asked}
    others = [question for question in reading.questions if question not in answers]
    unsettled = (question.text for question in others if wording.asks_after_it(question.text))
    unread = _left_open(job, wording, details, needed, others) if answers else ()
    return Looked(
        details=tuple(one for one in details if one in needed or not one.is_amount),
        answers=answers,
        left_open=next(chain(unsettled, unread), ""),
    )


def _nouns(records: Sequence[Record], details: Sequence[Detail]) -> list[str]:
    """With what was bought, since "my tent" is the order of a tent."""
    bought = [item.lower() for one in details if ITEMS.search(one.label) for item in one.value.split(", ")]
    kinds = [item.split()[-1] for item in bought if item.strip()]
    return [*(noun for one in records if one.lookup for noun in one.lookup.nouns), *bought, *kinds]


def _left_open(
    job: Assignment,
    wording: Wording,
    details: Sequence[Detail],
    needed: Collection[Detail],
    others: Sequence[Question],
) -> Iterator[str]:
    """Triage names one personal matter in a mail, since one is enough to hold it. So all is read again."""
    arrived = any(_ARRIVED.match(one.value) for one in details if STATUS.search(one.label))
    for part in job.parts or (job.text,):
        layout = lay_out(part)
        for sentence in layout.sentences:
            if arrived and wording.says_it_is_not_here(sentence):
                yield sentence
            elif asked := wording.fields_asked(sentence, details):
                if any(one.is_amount and one not in needed for one in asked):  # All other fields are told.
                    yield sentence
            elif not (
                wording.is_background(sentence) or _is_asked(sentence, others) or _is_courtesy(sentence)
            ):
                yield sentence
        yield from (line for line in layout.closing if MORE_TO_IT.search(line))
    if _subject_says_more(job, wording, details):
        yield job.subject
    today = job.thread.workspace.today()
    yield from (
        one.line for one in details if not arrived and ARRIVAL.search(one.label) and _is_past(one, today)
    )


def _subject_says_more(job: Assignment, wording: Wording, details: Sequence[Detail]) -> bool:
    subject = bare_subject(job.subject)
    if wording.is_background(subject) or wording.fields_asked(subject, details):
        return False
    known = " ".join(
        [_PLAIN_SUBJECT, job.text[:MAX_CHARACTERS], *(f"{one.about} {one.line}" for one in details)]
    )
    is_reply = subject != job.subject.strip()  # Often to the shop's own confirmation.
    return bool(MORE_TO_IT.search(subject) or (not is_reply and terms(subject) - terms(known)))


def _is_asked(sentence: str, others: Sequence[Question]) -> bool:
    """Such a question has gates of its own."""
    return any(sentence.rstrip("?.!") in question.text for question in others)


def _is_courtesy(sentence: str) -> bool:
    if _AWAITS_REPLY.search(sentence):
        return True
    if MORE_TO_IT.search(sentence):
        return False
    clauses = clauses_of([sentence])
    return bool(
        SIGN_OFF.match(sentence) or courtesy_of(clauses, [], [], classify([one.text for one in clauses]))
    )


def _is_past(expected: Detail, today: date) -> bool:
    """Telling somebody that their order is expected last week answers nothing."""
    try:
        day = datetime.strptime(expected.value.partition(" at ")[0], "%d %B %Y").replace(tzinfo=UTC)
    except ValueError:
        return False
    return day.date() < today
