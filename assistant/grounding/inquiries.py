"""Everything that judging a question needs from the database."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from assistant.triage.reading import Ask, Question
from connect_site.ai.encoders import embed
from connect_site.workspaces.models import Workspace
from knowledge.derivation.statement import Shape
from knowledge.models import Fact
from knowledge.search import around, passages_of, retrieve, searchable
from knowledge.vectors import probes
from mail.models import Mailbox

CANDIDATES = 30
SHORT_PASSAGE = 420  # Characters. Its author meant a paragraph this short to be read together.
_READABLE, _READABLE_HEADING = 700, 200  # Characters. The judge's time grows with them.
_REACH = 4000  # Characters either side of a Fact that count as its article.
_STORY = 1000  # Characters of the mail round a question that count as its context.


@dataclass(frozen=True)
class Inquiry:
    question: Question
    story: str  # The subject and the mail round the question.
    query_vector: Any
    story_vector: Any
    facts: Sequence[Fact]
    rarity: dict[str, float]
    neighbours: Sequence[Fact]
    scope: QuerySet[Fact]  # All that may be quoted.

    def passage(self, fact: Fact) -> list[Fact]:
        """The Fact with the rest of its paragraph or table row."""
        place = (fact.source_id, fact.passage)
        return [other for other in self.neighbours if (other.source_id, other.passage) == place] or [fact]

    def article(self, fact: Fact) -> list[Fact]:
        return around(self.scope, fact, _REACH)

    def excerpt(self, fact: Fact) -> str:
        """What is judged in the Fact's name: its heading, and its paragraph if that is short."""
        text = " ".join(other.text for other in self.passage(fact))
        whole = fact.shape != Shape.ROW and len(text) <= SHORT_PASSAGE
        return f"{fact.heading[:_READABLE_HEADING]}\n{text if whole else fact.text[:_READABLE]}"


def inquiries(
    workspace: Workspace,
    questions: Sequence[Question],
    subject: str,
    text: str,
    mailbox: Mailbox | None = None,
) -> list[Inquiry]:
    """One for each question that knowledge can settle."""
    scope = searchable(workspace, mailbox=mailbox)
    found = []
    for question in questions:
        if question.ask is not Ask.INFORMATION:
            continue
        story = _story(question, questions, subject, text)
        texts = [question.query, story]
        vectors = embed(texts)
        retrieved = retrieve(scope, texts, probes(texts, vectors), CANDIDATES)
        neighbours = passages_of(scope, retrieved.facts)
        facts, rarity = retrieved.facts, retrieved.rarity
        found.append(Inquiry(question, story, vectors[0], vectors[1], facts, rarity, neighbours, scope))
    return found


def _story(question: Question, questions: Sequence[Question], subject: str, text: str) -> str:
    """The other questions are left out, or their answers would seem to fit this one."""
    text = " ".join(text.split())
    for other in questions:
        if question.text not in other.text:
            text = text.replace(other.text, "")
    place = text.find(question.text)
    if place < 0:
        return f"{subject}\n{text[:_STORY]}\n{question.query}".strip()
    end = place + len(question.text)
    return f"{subject}\n{text[max(0, end - _STORY * 3 // 4) : end + _STORY // 4]}".strip()
