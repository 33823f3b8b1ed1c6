"""The writer that needs no chat model: it sets the Facts that answer each question in a short mail."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from assistant.grounding import Finding
from assistant.triage.reading import Ask
from assistant.writers.quoting import Quote, paragraphs, quotes
from assistant.writers.written import NO_ANSWER_YET, Brief, Written
from autonomy.terms import BUILT_IN, Trigger, TurnKind
from knowledge.lookups.details import Detail
from knowledge.models import Fact

ACTION_CONFIDENCE = 0.95
HOLDING_LINE = "A colleague will look into this."
SYMPATHY = "We are sorry to hear that."
LONGEST_BODY = 1250  # Characters, which leaves room for the greeting, the signature and the notice.

# The greeting with a name, the greeting without, and the opening courtesy.
_TONES = {
    "formal": ("Dear {},", "Dear customer,", "Thank you for your message."),
    "friendly": ("Hi {},", "Hi there,", "Thanks for getting in touch!"),
    "brief": ("Hi {},", "Hi,", ""),
}
_BAD_NEWS = (Trigger.NEGATIVE, Trigger.SAFETY, Trigger.BEREAVEMENT)
_USUAL_TONE = ("Hello {},", "Hello,", "Thank you for getting in touch.")


def write(brief: Brief) -> Written:
    named, unnamed, courtesy = _TONES.get(brief.tone.lower(), _USUAL_TONE)
    greeting = named.format(brief.reading.first_name) if brief.reading.first_name else unnamed
    findings, kind = brief.grounding.findings, brief.reading.kind
    if not findings and kind == TurnKind.ACTION:
        return Written(BUILT_IN, f"{greeting}\n\nThank you for your message.", (), ACTION_CONFIDENCE, kind)

    # General policy does not settle a request or a question about the customer's own order.
    asked = [finding for finding in findings if finding.question.ask == Ask.INFORMATION]
    answers = _answers(asked)
    answered = [
        finding for finding, answer in zip(asked, answers, strict=True) if answer and finding.answered
    ]
    body = [*_records(brief.details if brief.looked_up else ()), *_body(answers)]
    if len(answers) < len(findings):
        body.append(HOLDING_LINE)
    body = body or [NO_ANSWER_YET]
    if brief.reading.trigger in _BAD_NEWS:
        courtesy = SYMPATHY
        body = body if any(answers) else [HOLDING_LINE]
    text = "\n\n".join(filter(None, [greeting, courtesy, *body]))
    if brief.max_words and len(text.split()) > brief.max_words:
        text = "\n\n".join([greeting, *body])
    needs_no_fact = kind == TurnKind.ACTION or (brief.looked_up and not asked)
    return Written(
        writer=BUILT_IN,
        text=text,
        facts=tuple(dict.fromkeys(quote.fact for answer in answers for quote in answer)),
        confidence=ACTION_CONFIDENCE if needs_no_fact else brief.grounding.match or 0.0,
        kind=kind,
        unanswered=tuple(finding.question.text for finding in findings if finding not in answered),
    )


def _records(details: Sequence[Detail]) -> Iterator[str]:
    for opening, its_own in groupby(details, lambda detail: detail.opening):
        yield "\n".join([opening, *(detail.line for detail in its_own)])


def _answers(findings: Sequence[Finding]) -> list[list[Quote]]:
    """What to quote for each question. One whose answer does not fit is left open, not cut short."""
    wants_amount = any(finding.question.wants_amount for finding in findings)
    answers: list[list[Quote]] = []
    for finding in findings:
        facts, asked = finding.answer, finding.question.text
        options = (quotes(some, asked, wants_amount=wants_amount) for some in (facts, _best_section(facts)))
        fitting = (o for o in options if len("".join(_body([*answers, o]))) <= LONGEST_BODY)
        answers.append(next(fitting, []))
    return answers


def _best_section(facts: Sequence[Fact]) -> list[Fact]:
    return [
        fact for fact in facts if (fact.source_id, fact.heading) == (facts[0].source_id, facts[0].heading)
    ]


def _body(answers: Sequence[Sequence[Quote]]) -> Iterator[str]:
    said: set[str] = set()
    for answer in answers:
        if answer:
            yield from paragraphs([quote for quote in answer if quote.text not in said])
            said.update(quote.text for quote in answer)
        elif NO_ANSWER_YET not in said:
            yield NO_ANSWER_YET
            said.add(NO_ANSWER_YET)
