"""The first of the agent's five steps: read a message, locally and with no chat model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.triage.classifier import classify
from assistant.triage.clauses import Mood, clauses_of
from assistant.triage.courtesy import Courtesy, courtesy_of
from assistant.triage.instructions import instruction_in, unsubscribes
from assistant.triage.layout import GREETING, lay_out, tidy
from assistant.triage.names import first_name
from assistant.triage.priority import priority_of
from assistant.triage.questions import questions_in
from assistant.triage.reading import Ask, Question, Reading
from assistant.triage.triggers import trigger_in
from autonomy.terms import TurnKind
from connect_site.language.detection import language_of
from mail.terms import Priority

MAX_SUBJECT = 500
MAX_CLAUSES = 60  # Of prose, each of which costs an embedding.
MAX_LINES = 400
MAX_ASIDES = 10  # The rest of a pasted log is read by the wording rules only.
MAX_QUESTIONS = 8
MAX_EARLIER = 2
# An action is never settled by knowledge, so whatever was not read goes to a person.
THE_UNREAD_REST = Question("(The rest of this long message)", "the rest of a long message", Ask.ACTION)
NOTHING_SAID = Question("(The message does not say what it wants)", "an empty message", Ask.ACTION)

_PREFIXES = re.compile(r"(?:(?:re|fwd?|aw|sv) ?: ?)*", re.I)


def triage(
    subject: str, text: str, *, sender_name: str = "", earlier: Sequence[str] = (), topics: Sequence[str] = ()
) -> Reading:
    full_subject = tidy(subject[:MAX_SUBJECT])
    subject = _PREFIXES.sub("", full_subject, count=1)
    is_reply = bool(earlier) or full_subject.lower().startswith("re:")
    layout = lay_out(text)
    language = language_of(" ".join(layout.sentences) or subject)

    clauses = clauses_of(layout.sentences, layout.asides)
    heading = clauses_of([subject] if subject else [])
    prose = [clause.text for clause in clauses if not clause.aside]
    asides = [clause.text for clause in clauses if clause.aside][-MAX_ASIDES:]
    spoken = [*(clause.text for clause in heading), *prose[:MAX_CLAUSES]]
    scores = classify([*spoken, *asides] if language == "en" else [])

    # A reply's subject was written for an earlier message, and asks nothing anew.
    courtesy = courtesy_of(clauses, [] if is_reply else heading, layout.closing, scores)
    if courtesy is Courtesy.GREETING and not clauses and not GREETING.match(tidy(text[:MAX_SUBJECT])):
        courtesy = None  # The text was forgotten, or lost on the way.
    if courtesy and is_reply:
        subject, heading, spoken = "", [], prose
    said = [*layout.sentences, subject]
    own_scores = {text: scores[text] for text in spoken if text in scores}
    trigger, trigger_words = trigger_in(said, own_scores, topics) or (None, "")
    instruction = instruction_in([*layout.everything, full_subject], scores)
    # Above a question, a subject such as "Unsubscribe" only names the topic.
    asks = any(clause.mood is Mood.QUESTION for clause in clauses)
    stop = unsubscribes([*layout.sentences, *layout.closing, "" if asks else subject], own_scores)

    history = [s for text in reversed(earlier[-MAX_EARLIER:]) for s in lay_out(text).sentences[:4]]
    needs_thought = not courtesy or trigger or instruction or stop
    questions = questions_in(clauses[:MAX_LINES], heading, history, scores) if needs_thought else []
    if stop:  # Asking to be left alone is no gap in knowledge.
        questions = [replace(q, ask=Ask.ACTION) if unsubscribes([q.text], scores) else q for q in questions]
    unread = (
        layout.cut or len(clauses) > MAX_LINES or len(prose) > MAX_CLAUSES or len(questions) > MAX_QUESTIONS
    )
    if unread:
        questions = [*questions[:MAX_QUESTIONS], THE_UNREAD_REST]
    elif not courtesy and (not questions or (not clauses and all(map(_only_names_a_topic, questions)))):
        questions = [NOTHING_SAID]

    if questions or needs_thought:
        priority = priority_of(said, trigger, questions)
    else:
        priority = Priority.NONE if courtesy is Courtesy.THANKS else Priority.LOW
    return Reading(
        kind=_kind(questions),
        priority=priority,
        language=language,
        questions=tuple(questions),
        trigger=trigger,
        trigger_words=trigger_words,
        instruction=instruction,
        unsubscribes=stop,
        first_name=first_name(layout, sender_name),
    )


def _only_names_a_topic(question: Question) -> bool:
    """Like the subject "Teapot", as opposed to "Teapot sizes?" or "The teapot drips"."""
    return question.ask is Ask.INFORMATION and len(question.text.split()) <= 2 and "?" not in question.text


def _kind(questions: Sequence[Question]) -> TurnKind:
    doing = [question.ask is not Ask.INFORMATION for question in questions]
    if all(doing):
        return TurnKind.ACTION
    return TurnKind.MIXED if any(doing) else TurnKind.INFORMATION
