"""Finds each thing that a mail asks, once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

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
from assistant.triage.matters import left_open, stated_ask
from assistant.triage.patterns import any_of
from assistant.triage.queries import bare_question, context_for, query_of
from assistant.triage.reading import Ask, Question
from assistant.triage.words import terms

SOCIAL_LEAD = 0.2
PROBLEM_LEAD = 0.1
MAX_TEXT = 600

_MEASURE = any_of(r"how (?:much|many|long|often|soon|far|quickly)|when|where|who|which|what time")
_PLEA = any_of(r"help|assist\w*|advi[sc]e|ideas?|thoughts|suggestions?|insight|let (?:me|us) know|get back")
_PLEASANTRY = any_of(
    r"help|advi[sc]e|let (?:me|us) know|get back|reply|respond|confirm|feel free|ignore|accept"
)
_ONLY_POINTS_BACK = any_of(
    r"(?:is|would|will) (?:that|this|it) "
    r"(?:be )?(?:still )?(?:true|correct|allowed|normal|expected|doable|alright|the case|an option|"
    r"covered|supported|work)\W*$",
    r"(?:what|any\w*) ~ (?:wrong|cause|causing|happening|going on|mean|means|options|reason|"
    r"missing)(?: \w+)?\W*$",
    r"(?:why|how) ~ (?:happen\w*|proceed|achieve|correct|overcome|avoid|around)(?: th\w+| it)?(?: error|"
    r" issue| problem)?\W*$",
    r"(?:fix|resolve|solve) th\w+ (?:error|exception|failure)",
    r"(?:seen|faced|encountered|had) (?:this|a similar|the same)",
)
_HOW_TO = any_of(r"how|where|what (?:do|should|is the process|are the steps)")
_ALSO = any_of(r"^(?:also|and|separately|another|second(?:ly)?|on top|in addition|plus)")
_KIND_OF_ANSWER = any_of(r"how (?:much|many|long|often|far)|when|where|who|why|which|not|without")


def questions_in(
    clauses: Sequence[Clause], heading: Sequence[Clause], history: Sequence[str], scores: Mapping[str, Scores]
) -> list[Question]:
    says_nothing = not any(terms(clause.text) for clause in clauses)
    if says_nothing and any(terms(title.text) for title in heading) and not (history and clauses):
        clauses, heading = [*heading, *clauses], []
    mail = _Mail(clauses, " ".join(title.text for title in heading), history, scores)
    found = list(_asked(mail))
    found += _stated(mail, found)
    if not history:
        found = [*_asked_in_subject(mail, heading, found), *found]
    return _distinct(found) or _gist(mail)


@dataclass(frozen=True)
class _Mail:
    clauses: Sequence[Clause]
    subject: str
    history: Sequence[str]
    scores: Mapping[str, Scores]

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
    full = [clause for clause in asking if not _is_empty(clause) and not mail.is_social(clause)]
    for clause in asking:
        if clause in full:
            yield mail.question(clause)
        elif (stated := _what_it_points_to(mail, clause, alone=not full)) is not None:
            yield _leaning_on(mail, stated, clause)


def _is_empty(clause: Clause) -> bool:
    """Like "Is that possible?" or "How do I fix this?", whose matter is in another sentence."""
    if ask_by_wording(clause.text):
        return False
    if clause.text.endswith(":"):
        return True
    if _ONLY_POINTS_BACK.search(clause.text) and len(terms(clause.text)) <= 1:
        return True
    return not terms(clause.text) and not _MEASURE.search(clause.text)


def _what_it_points_to(mail: _Mail, clause: Clause, *, alone: bool) -> Clause | None:
    pleads = bool(_PLEA.search(clause.text)) or clause.text.endswith(":")
    if mail.is_social(clause) and not pleads and not _ONLY_POINTS_BACK.search(clause.text):
        return None
    place = mail.clauses.index(clause)
    statements = mail.statements()
    run: list[Clause] = []
    for before in reversed(mail.clauses[:place][-30:]):
        if before.mood is not Mood.STATEMENT:
            break
        if before in statements:
            run.append(before)
    problems = [stated for stated in run if mail.lead(stated, Label.PROBLEM) > 0]
    if pleads or (problems and _HOW_TO.search(clause.text)):
        return problems[-1] if problems and (alone or not pleads) else None
    return run[0] if run else None


def _leaning_on(mail: _Mail, stated: Clause, asking: Clause) -> Question:
    wants_steps = _HOW_TO.search(asking.text)
    ask = None if wants_steps else stated_ask(stated.text, mail.scores.get(stated.text))
    question = mail.question(stated, ask or ask_of(asking, None))
    tail = "" if _PLEA.search(asking.text) else f" {without_connectives(asking.text)[:100]}"
    return replace(
        question,
        text=f"{question.text} {asking.text}",
        query=question.query + tail,
        bare=question.bare + tail,
    )


def _stated(mail: _Mail, asked: Sequence[Question]) -> list[Question]:
    """Requests, and further problems, that are put as statements."""
    found: list[Question] = []
    for clause in mail.statements():
        if any(question.text.startswith(clause.text[:MAX_TEXT]) for question in asked):
            continue
        scores = mail.scores.get(clause.text)
        ask = (
            left_open(clause.text, scores, asked, mail.subject) if asked else stated_ask(clause.text, scores)
        )
        if not ask and asked and _ALSO.match(clause.text) and mail.lead(clause, Label.PROBLEM) > PROBLEM_LEAD:
            ask = Ask.INFORMATION
        if ask is Ask.INFORMATION or (ask and not any(question.ask is ask for question in [*asked, *found])):
            found.append(mail.question(clause, ask))
    return found


def _asked_in_subject(
    mail: _Mail, heading: Sequence[Clause], found: Sequence[Question]
) -> Iterator[Question]:
    """A subject mostly sums up the body, and counts only when the body does not ask the same."""
    in_body = set().union(*(terms(f"{question.text} {question.story}") for question in found))
    for title in heading:
        new = terms(title.text) and not terms(title.text) & in_body and not mail.is_social(title)
        whole_question = title.mood is not Mood.STATEMENT and len(title.text.split()) >= 4
        if new and whole_question:
            yield replace(mail, subject="").question(title)


def _distinct(questions: Sequence[Question]) -> list[Question]:
    kept: list[Question] = []
    for question in questions:
        if kept and question.text.lower().startswith("or ") and question.ask is kept[-1].ask:
            last, rest = kept[-1], f" {question.bare}"
            kept[-1] = replace(
                last, text=f"{last.text} {question.text}", query=last.query + rest, bare=last.bare + rest
            )
        elif not any(_repeats(question, before) for before in kept):
            kept.append(question)
    return kept


def _repeats(question: Question, before: Question) -> bool:
    def wanted(asked: Question) -> tuple[Ask, set[str]]:
        return asked.ask, set(_KIND_OF_ANSWER.findall(asked.bare.lower()))

    about = terms(question.bare)
    same_matter = about <= terms(before.bare) if about else question.bare == before.bare
    return same_matter and wanted(question) == wanted(before)


def _gist(mail: _Mail) -> list[Question]:
    """With nothing asked outright, the first problem or wish is the question."""
    statements = mail.statements() or list(mail.clauses)
    problems = [clause for clause in statements if mail.lead(clause, Label.PROBLEM) > 0]
    further = [clause for clause in problems[1:] if _ALSO.match(clause.text)]
    news = [clause for clause in statements if mail.lead(clause, Label.THANKS) < 0]
    first = (problems or news or statements)[:1]
    return [mail.question(clause, Ask.INFORMATION) for clause in [*first, *further]]
