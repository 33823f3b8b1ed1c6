"""Finds each thing that a mail asks, once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from assistant.triage.asks import DEALING, REFERENCE, ask_by_wording, ask_of
from assistant.triage.classifier import Label, Scores
from assistant.triage.clauses import Clause, Mood, without_connectives
from assistant.triage.leaning import ALSO, CHECKS, HOW_TO, PLEA, is_empty, joined, needs_a_statement
from assistant.triage.matters import bears_on, left_open, plain_matter, stated_ask
from assistant.triage.patterns import any_of
from assistant.triage.queries import MAX_SUBJECT_WORDS, query_of
from assistant.triage.reading import Ask, Question
from assistant.triage.telling import FAILS, FAULT_LEAD, MAX_TEXT, Telling
from assistant.triage.words import terms

PROBLEM_LEAD = 0.1
SAME_TOPIC = 0.2  # Likeness. Two sentences of one mail on different matters mostly fall below it.
SAME_MATTER = 0.35  # The same for a fault told after the questions, where background is rarer.
TELLING_SUBJECT = 3  # Terms.

_CHASES = any_of(
    r"what(?:'s| is| has)? (?:going on|happened|happening)|where (?:is it|it is|are they|they are)"
)
_TRIED = any_of(r"tried|attempted|already|without success|no luck")
_WANTS_A_FIX = any_of(r"how (?:do|can|should) (?:i|we)|how to|why|what (?:\w+ ){0,2}(?:should|can) (?:i|we)")


def questions_in(
    clauses: Sequence[Clause], heading: Sequence[Clause], history: Sequence[str], scores: Mapping[str, Scores]
) -> list[Question]:
    says_nothing = not any(terms(clause.text) for clause in clauses)
    if says_nothing and any(terms(title.text) for title in heading) and not (history and clauses):
        clauses, heading = [*heading, *clauses], []
    mail = Telling(clauses, heading, history, scores)
    found = joined(_asked(mail))
    found += _stated(mail, found)
    if not history:
        found = _with_subject(mail, found)
    return found or _gist(mail)


def _asked(mail: Telling) -> Iterator[Question]:
    """Questions and requests in so many words."""
    asking = [clause for clause in mail.clauses if clause.mood is not Mood.STATEMENT]
    full = [clause for clause in asking if not is_empty(clause.text) and not mail.is_social(clause)]
    has_asked = False
    for clause in asking:
        pleads = bool(PLEA.search(clause.text)) or clause.text.endswith(":")
        run = _statements_before(mail, clause, past_empty=not has_asked)
        if _CHASES.search(clause.text) and any(DEALING.search(stated.text) for stated in run):
            yield mail.question(clause, Ask.OWN_ORDER)
        elif clause in full:
            leans = run and needs_a_statement(clause.text)
            yield _leaning_on(mail, run[0], clause) if leans else mail.question(clause)
        elif pleads:
            if full or has_asked or not any(map(mail.is_problem, run)):
                continue
            yield _leaning_on(mail, mail.problem_among(run), clause)
        elif mail.is_social(clause) and not _points_back(clause.text):
            continue
        elif run:
            troubled = not CHECKS.search(clause.text) and any(map(mail.is_problem, run))
            yield _leaning_on(mail, mail.problem_among(run) if troubled else run[0], clause)
        elif has_asked or (full and terms(clause.text)):
            yield mail.question(clause, Ask.INFORMATION)
        else:
            continue
        has_asked = True


def _points_back(text: str) -> bool:
    """Unlike "How are you?", which is as empty."""
    return bool(CHECKS.search(text) or (terms(text) and is_empty(text)))


def _statements_before(mail: Telling, clause: Clause, *, past_empty: bool) -> list[Clause]:
    """Back to the last question, with the nearest first."""
    before = reversed(mail.clauses[: mail.clauses.index(clause)][-30:])
    run = takewhile(lambda c: c.mood is Mood.STATEMENT or (past_empty and is_empty(c.text)), before)
    statements = mail.statements()
    return [stated for stated in run if stated in statements]


def _leaning_on(mail: Telling, stated: Clause, asking: Clause) -> Question:
    if HOW_TO.search(asking.text):
        worded = ask_by_wording(stated.text)
        ask = plain_matter(stated.text) if worded in (None, Ask.ACTION) else worded
    else:
        personal = Ask.OWN_ORDER if REFERENCE.search(stated.text) else None
        ask = stated_ask(stated.text, mail.scores.get(stated.text)) or personal
    question = _under_subject(mail, mail.question(stated, ask or ask_of(asking, None)))
    tail = "" if PLEA.search(asking.text) else f" {without_connectives(asking.text)[:100]}"
    return replace(
        question,
        text=f"{question.text} {asking.text}",
        query=question.query + tail,
        bare=question.bare + tail,
    )


def _under_subject(mail: Telling, question: Question) -> Question:
    """A report's subject is often the best statement of its problem."""
    subject = " ".join(mail.subject.split()[:MAX_SUBJECT_WORDS]).strip(" ?!.:-")
    if len(terms(subject)) < TELLING_SUBJECT or terms(subject) <= terms(question.query):
        return question
    context = (subject, *(phrase for phrase in question.context if not terms(phrase) <= terms(subject)))
    return replace(question, context=context, query=query_of(question.bare, context))


def _stated(mail: Telling, asked: Sequence[Question]) -> list[Question]:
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


def _is_another_fault(mail: Telling, clause: Clause, asked: Sequence[Question]) -> bool:
    """As opposed to one more symptom of what is asked about."""
    if _opens_a_matter(clause):
        return mail.lead(clause, Label.PROBLEM) > PROBLEM_LEAD
    lead = max(mail.lead(clause, label) for label in (Label.PROBLEM, Label.SAFETY, Label.FRAUD))
    asking = [c for c in mail.clauses if c.mood is not Mood.STATEMENT]
    if lead <= FAULT_LEAD or clause.text.endswith(":") or any(is_empty(c.text) for c in asking):
        return False
    later = [c for c in mail.clauses[mail.clauses.index(clause) :] if c in asking]
    if _TRIED.search(clause.text):
        return False
    if later and (not FAILS.search(clause.text) or _WANTS_A_FIX.search(later[0].text)):
        return False
    if terms(clause.text) & terms(mail.subject) or any(bears_on(clause.text, question) for question in asked):
        return False
    return mail.likeness(clause, asking) < (SAME_TOPIC if later else SAME_MATTER)


def _opens_a_matter(clause: Clause) -> bool:
    """A small "and" only carries on from the line above."""
    return bool(ALSO.match(clause.text)) and not clause.text.startswith("and")


def _with_subject(mail: Telling, found: list[Question]) -> list[Question]:
    """A subject mostly sums up the body, and counts only when the body does not ask the same."""
    in_body = set().union(*(terms(f"{question.text} {question.story}") for question in found))
    adds = any(ALSO.match(c.text) for c in mail.clauses[:1]) or any(ALSO.match(q.text) for q in found[:1])
    own = []
    for title in mail.heading:
        if title.mood is Mood.STATEMENT or len(title.text.split()) < 4 or mail.is_social(title):
            continue
        new = terms(title.text) and not terms(title.text) & in_body
        if new and (
            adds or not found or not mail.statements() or mail.likeness(title, mail.clauses) < SAME_TOPIC
        ):
            own.append(replace(mail, heading=[]).question(title))
        elif len(found) == 1:
            found = [_under_subject(mail, found[0])]
    return [*joined(own), *found]


def _gist(mail: Telling) -> list[Question]:
    """With nothing asked outright, the problem or wish is the question."""
    statements = mail.statements() or list(mail.clauses)
    problems = [clause for clause in statements if mail.is_problem(clause)]
    further = [clause for clause in problems[1:] if _opens_a_matter(clause)]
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
