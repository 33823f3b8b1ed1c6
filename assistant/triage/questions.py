"""Finds each thing that a mail asks, once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from assistant.triage.asks import (
    DEALING,
    RECORD_CODE,
    REFERENCE,
    ask_by_wording,
    ask_of,
    wants_amount,
)
from assistant.triage.classifier import Label, Scores
from assistant.triage.clauses import Clause, Mood, without_connectives
from assistant.triage.leaning import ALSO, CHECKS, HOW_TO, PLEA, is_empty, joined, needs_a_statement
from assistant.triage.matters import bears_on, left_open, plain_matter, stated_ask
from assistant.triage.patterns import any_of
from assistant.triage.queries import bare_question, context_for, query_of
from assistant.triage.reading import Ask, Question
from assistant.triage.words import terms

SOCIAL_LEAD = 0.2
PROBLEM_LEAD = 0.1
FAULT_LEAD = 0.15
SAME_TOPIC = 0.2  # Likeness. Two sentences of one mail on different matters mostly fall below it.
SAME_MATTER = 0.35  # The same for a fault told after the questions, where background is rarer.
SUBJECT_WEIGHT = 0.5  # Of a statement's likeness to the subject, in choosing the one that states the problem.
TELLING_SUBJECT = 3  # Terms.
MAX_SUBJECT_WORDS = 16
MAX_TEXT = 600

_PLEASANTRY = any_of(
    r"help|advi[sc]e|let (?:me|us) know|get back|reply|respond|confirm|feel free|ignore|accept"
)
_FAILS = any_of(
    r"\w+n't|cannot|not|unable|fail\w*|errors?|broken?|stopped|stuck|keeps|crash\w*|wrong|missing",
    r"locked out|leak\w*|drip\w*|cracked|snapped|faulty|dead|(?-i:[A-Z]{3,}\d{3,}[A-Z]?)",
)
_WISHES = any_of(r"(?:i|we)(?:'d| would| am|'m| are|'re)? (?:want|need|like|trying)(?! help| assist)")
_TRIED = any_of(r"tried|attempted|already|without success|no luck")
_WANTS_A_FIX = any_of(r"how (?:do|can|should) (?:i|we)|how to|why|what (?:\w+ ){0,2}(?:should|can) (?:i|we)")


def questions_in(
    clauses: Sequence[Clause], heading: Sequence[Clause], history: Sequence[str], scores: Mapping[str, Scores]
) -> list[Question]:
    says_nothing = not any(terms(clause.text) for clause in clauses)
    if says_nothing and any(terms(title.text) for title in heading) and not (history and clauses):
        clauses, heading = [*heading, *clauses], []
    mail = _Mail(clauses, heading, history, scores)
    found = joined(_asked(mail))
    found += _stated(mail, found)
    if not history:
        found = _with_subject(mail, found)
    return found or _gist(mail)


@dataclass(frozen=True)
class _Mail:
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

    def problem_among(self, statements: Sequence[Clause]) -> Clause:
        return max(
            statements,
            key=lambda c: (
                bool(_FAILS.search(c.text) or _WISHES.search(c.text)) * FAULT_LEAD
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


def _asked(mail: _Mail) -> Iterator[Question]:
    """Questions and requests in so many words."""
    asking = [clause for clause in mail.clauses if clause.mood is not Mood.STATEMENT]
    full = [clause for clause in asking if not is_empty(clause.text) and not mail.is_social(clause)]
    has_asked = has_leant = False
    for clause in asking:
        pleads = bool(PLEA.search(clause.text)) or clause.text.endswith(":")
        run = _statements_before(mail, clause)
        if clause in full:
            leans = run and needs_a_statement(clause.text)
            yield _leaning_on(mail, run[0], clause) if leans else mail.question(clause)
        elif pleads:
            if full or has_asked or not any(mail.lead(stated, Label.PROBLEM) > 0 for stated in run):
                continue
            yield _leaning_on(mail, mail.problem_among(run), clause)
        elif mail.is_social(clause) and not _points_back(clause.text):
            continue
        elif run and not (has_leant and not any(ALSO.match(stated.text) for stated in run)):
            troubled = not CHECKS.search(clause.text) and any(mail.lead(c, Label.PROBLEM) > 0 for c in run)
            yield _leaning_on(mail, mail.problem_among(run) if troubled else run[0], clause)
            has_leant = True
        elif has_asked:
            yield mail.question(clause, Ask.INFORMATION)
        else:
            continue
        has_asked = True


def _points_back(text: str) -> bool:
    """Unlike "How are you?", which is as empty."""
    return bool(CHECKS.search(text) or (terms(text) and is_empty(text)))


def _statements_before(mail: _Mail, clause: Clause) -> list[Clause]:
    """Back to the last question, with the nearest first."""
    before = reversed(mail.clauses[: mail.clauses.index(clause)][-30:])
    statements = mail.statements()
    return [c for c in takewhile(lambda c: c.mood is Mood.STATEMENT, before) if c in statements]


def _leaning_on(mail: _Mail, stated: Clause, asking: Clause) -> Question:
    if REFERENCE.search(stated.text) and not HOW_TO.search(asking.text):
        ask: Ask | None = stated_ask(stated.text, mail.scores.get(stated.text)) or Ask.OWN_ORDER
    elif HOW_TO.search(asking.text):
        ask = plain_matter(stated.text)
    else:
        ask = stated_ask(stated.text, mail.scores.get(stated.text))
    question = _under_subject(mail, mail.question(stated, ask or ask_of(asking, None)))
    tail = "" if PLEA.search(asking.text) else f" {without_connectives(asking.text)[:100]}"
    return replace(
        question,
        text=f"{question.text} {asking.text}",
        query=question.query + tail,
        bare=question.bare + tail,
    )


def _under_subject(mail: _Mail, question: Question) -> Question:
    """A report's subject is often the best statement of its problem."""
    subject = " ".join(mail.subject.split()[:MAX_SUBJECT_WORDS]).strip(" ?!.:-")
    if len(terms(subject)) < TELLING_SUBJECT or terms(subject) <= terms(question.query):
        return question
    context = (subject, *(phrase for phrase in question.context if not terms(phrase) <= terms(subject)))
    return replace(question, context=context, query=query_of(question.bare, context))


def _stated(mail: _Mail, asked: Sequence[Question]) -> list[Question]:
    """Requests, and further problems, that are put as statements."""
    found: list[Question] = []
    for clause in mail.statements():
        if any(clause.text[:MAX_TEXT] in question.text for question in asked):
            continue
        scores = mail.scores.get(clause.text)
        ask = left_open(clause.text, scores, asked) if asked else stated_ask(clause.text, scores)
        if not ask and asked and _is_another_fault(mail, clause, asked):
            found.append(mail.question(clause, Ask.INFORMATION))
        elif ask and not any(question.ask is ask for question in [*asked, *found]):
            found.append(mail.question(clause, ask))
    return found


def _is_another_fault(mail: _Mail, clause: Clause, asked: Sequence[Question]) -> bool:
    """As opposed to one more symptom of what is asked about."""
    if ALSO.match(clause.text) and clause.text[:3] != "and":
        return mail.lead(clause, Label.PROBLEM) > PROBLEM_LEAD
    lead = max(mail.lead(clause, label) for label in (Label.PROBLEM, Label.SAFETY, Label.FRAUD))
    asking = [c for c in mail.clauses if c.mood is not Mood.STATEMENT]
    if lead <= FAULT_LEAD or clause.text.endswith(":") or any(is_empty(c.text) for c in asking):
        return False
    later = [c for c in mail.clauses[mail.clauses.index(clause) :] if c in asking]
    if _TRIED.search(clause.text):
        return False
    if later and (not _FAILS.search(clause.text) or _WANTS_A_FIX.search(later[0].text)):
        return False
    if terms(clause.text) & terms(mail.subject) or any(bears_on(clause.text, question) for question in asked):
        return False
    return mail.likeness(clause, asking) < (SAME_TOPIC if later else SAME_MATTER)


def _with_subject(mail: _Mail, found: list[Question]) -> list[Question]:
    """A subject mostly sums up the body, and counts only when the body does not ask the same."""
    in_body = set().union(*(terms(f"{question.text} {question.story}") for question in found))
    adds = any(ALSO.match(c.text) for c in mail.clauses[:1]) or any(ALSO.match(q.text) for q in found[:1])
    own = []
    for title in mail.heading:
        if title.mood is Mood.STATEMENT or len(title.text.split()) < 4 or mail.is_social(title):
            continue
        new = terms(title.text) and not terms(title.text) & in_body
        if new and (adds or not found or mail.likeness(title, mail.clauses) < SAME_TOPIC):
            own.append(replace(mail, heading=[]).question(title))
        elif len(found) == 1:
            found = [_under_subject(mail, found[0])]
    return [*joined(own), *found]


def _gist(mail: _Mail) -> list[Question]:
    """With nothing asked outright, the problem or wish is the question."""
    statements = mail.statements() or list(mail.clauses)
    problems = [clause for clause in statements if mail.lead(clause, Label.PROBLEM) > 0]
    further = [clause for clause in problems[1:] if ALSO.match(clause.text) and clause.text[:3] != "and"]
    news = [clause for clause in statements if mail.lead(clause, Label.THANKS) < 0]
    first = (
        [mail.problem_among([c for c in problems if c not in further])]
        if problems
        else (news or statements)[:1]
    )
    return [
        *(_under_subject(mail, mail.question(clause, Ask.INFORMATION)) for clause in first),
        *(mail.question(clause, Ask.INFORMATION) for clause in further),
    ]
