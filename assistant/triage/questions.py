"""Finds each thing that a mail asks."""

from collections.abc import Sequence

from assistant.triage.asks import OUTSTANDING, ask_by_wording, wants_amount
from assistant.triage.clauses import Mood, clauses_of
from assistant.triage.queries import bare_question, context_for, query_of
from assistant.triage.reading import Ask, Question
from assistant.triage.words import terms


def questions_in(subject: str, sentences: list[str], earlier: Sequence[str]) -> list[Question]:
    clauses = clauses_of(sentences)
    asked = [c for c in clauses if (c.mood is not Mood.STATEMENT and terms(c.text)) or ask_by_wording(c.text)]
    found = []
    for clause in asked or clauses[:1]:
        around = [c.text for c in reversed(clauses[: clauses.index(clause)])] + list(earlier)
        bare = bare_question(clause.text)
        context = context_for(bare, subject, around)
        ask = ask_by_wording(clause.text) or (Ask.OWN_ORDER if OUTSTANDING.search(bare) else Ask.INFORMATION)
        found.append(Question(clause.text, query_of(bare, context), ask, wants_amount(bare), bare, context))
    return found
