"""A mail's clauses with their scores, and what each means among the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from assistant.triage.asks import DEALING, RECORD_CODE, REFERENCE, ask_by_wording, ask_of, wants_amount
from assistant.triage.classifier import Label, Scores
from assistant.triage.clauses import Clause, Mood
from assistant.triage.patterns import any_of
from assistant.triage.queries import bare_question, context_for, query_of
from assistant.triage.reading import Ask, Question
from assistant.triage.words import terms

SOCIAL_LEAD = 0.2
FAULT_LEAD = 0.15
SUBJECT_WEIGHT = 0.5  # Of a statement's likeness to the subject, in choosing the one that states the problem.
MAX_TEXT = 600

_PLEASANTRY = any_of(
    r"help|advi[sc]e|let (?:me|us) know|get back|reply|respond|confirm|feel free|ignore|accept"
)
FAILS = any_of(
    r"\w+n't|cannot|not|unable|fail\w*|errors?|broken?|stopped|stuck|keeps|crash\w*|wrong|missing",
    r"locked out|leak\w*|drip\w*|cracked|snapped|faulty|dead|(?-i:[A-Z]{3,}\d{3,}[A-Z]?)",
)
_WISHES = any_of(r"(?:i|we)(?:'d| would| am|'m| are|'re)? (?:want|need|like|trying)(?! help| assist)")


@dataclass(frozen=True)
class Telling:
    clauses: Sequence[Clause]
    heading: Sequence[Clause]
    history: Sequence[str]
    scores: Mapping[str, Scores]

    @property
    def subject(self) -> str:
        return " ".join(title.text for title in self.heading)

    def likeness(self, clause: Clause, others: Sequence[Clause]) -> float:
        """To the nearest of the others."""
        if (own := self.scores.get(clause.text)) is None:
            return 0.0
        return max((own.likeness(self.scores[c.text]) for c in others if c.text in self.scores), default=0.0)

    def is_problem(self, clause: Clause) -> bool:
        return self.lead(clause, Label.PROBLEM) > (-FAULT_LEAD if FAILS.search(clause.text) else 0)

    def problem_among(self, statements: Sequence[Clause]) -> Clause:
        return max(
            statements,
            key=lambda c: (
                bool(FAILS.search(c.text) or _WISHES.search(c.text)) * FAULT_LEAD
                + self.lead(c, Label.PROBLEM)
                + SUBJECT_WEIGHT * self.likeness(c, self.heading)
            ),
        )

    def lead(self, clause: Clause, label: Label) -> float:
        return self.scores[clause.text].lead(label) if clause.text in self.scores else -1.0

    def is_social(self, clause: Clause) -> bool:
        if ask_by_wording(clause.text) or (
            clause.mood is Mood.REQUEST and not _PLEASANTRY.search(clause.text)
        ):
            return False
        return len(terms(clause.text)) <= 3 and (
            self.lead(clause, Label.SOCIAL) > SOCIAL_LEAD
            or (clause.mood is not Mood.QUESTION and self.lead(clause, Label.THANKS) > SOCIAL_LEAD)
        )

    def statements(self) -> list[Clause]:
        said = [c for c in self.clauses if c.mood is Mood.STATEMENT and terms(c.text) and not c.aside]
        return [clause for clause in said if not self.is_social(clause)]

    def question(self, clause: Clause, ask: Ask | None = None) -> Question:
        place = self.clauses.index(clause) if clause in self.clauses else 0
        before, after = self.clauses[:place][::-1], self.clauses[place + 1 :]
        near = [c for c in [*before[:6], *after[:2]] if not c.aside and not self.is_social(c)]
        bare = bare_question(clause.text)
        story = [c.text for c in near if c.mood is Mood.STATEMENT]
        asked_before = [c.text for c in before[:2] if c.mood is Mood.QUESTION and not self.is_social(c)]
        context = context_for(bare, self.subject, story, [*asked_before, *self.history])
        told = " ".join([self.subject, clause.text, *story])
        ask = ask or ask_of(
            clause,
            self.scores.get(clause.text),
            cites_record=bool(REFERENCE.search(told) or RECORD_CODE.search(self.subject)),
            has_dealt=any(map(DEALING.search, [clause.text, *story])),
        )
        return Question(
            text=clause.text[:MAX_TEXT],
            query=query_of(bare, context),
            ask=ask,
            wants_amount=wants_amount(bare),
            bare=bare,
            context=context,
            story=" ".join(story[:3])[:MAX_TEXT],
        )
