"""What the judge is asked about a passage. The fitted weights hold for these very words."""

from collections.abc import Sequence

from assistant.triage.reading import Question
from connect_site.ai.encoders import Judgement, judge

_LONGEST_QUESTION = 400  # Characters, so that the prompt's end is never cut off.


def answers_it(question: Question, excerpts: Sequence[str]) -> list[Judgement]:
    asked = f"Question: {question.query[-_LONGEST_QUESTION:]}\n\nDoes the passage answer the question?"
    return judge([f"Passage: {_in_a_line(excerpt)}\n\n{asked}" for excerpt in excerpts])


def answerable(question: Question, excerpt: str) -> float:
    """Asked for the answer itself, and without the context, the judge makes other mistakes."""
    task = 'Read this and answer the question. If the question is unanswerable, say "unanswerable".'
    asked = (question.bare or question.text)[-_LONGEST_QUESTION:]
    return judge([f"{task}\n\n{_in_a_line(excerpt)}\n\n{asked}"])[0].answerable


def _in_a_line(excerpt: str) -> str:
    return excerpt.replace("\n", ": ", 1)
