"""The chat-model writer. Nothing that it says about its own draft can loosen a gate."""

from collections.abc import Sequence
from typing import Annotated, Literal

from django.template.loader import render_to_string
from pydantic import AfterValidator, BaseModel, Field

from assistant.writers.written import Brief, Written
from autonomy.terms import Trigger, TurnKind
from connect_site.ai.chat import Chat
from knowledge.lookups.details import Detail
from knowledge.models import Fact
from memory.tags import LANGUAGES

# Characters. Some servers cut a long prompt without saying so, and would lose the instructions.
MAIL_BUDGET = 8000
TURN_BUDGET = 1500
MOST_TURNS = 6
MOST_SENTENCES = 30
MOST_FACTS = 16  # Unless the answers alone take more.
# A sentence that goes beyond its evidence. A model that approves it would approve anything.
CONTROL = ("The reading room is open on weekdays.", "The reading room is open every day and serves coffee.")

Text = Annotated[str, AfterValidator(lambda text: text.replace("\0", "").strip())]


class Sentence(BaseModel):
    text: Text
    facts: list[int] = Field(default_factory=list, max_length=5)


class Reply(BaseModel):
    sentences: list[Sentence] = Field(min_length=1, max_length=MOST_SENTENCES)
    kind: Literal["information", "action", "mixed"]
    unanswered: list[Text] = Field(default_factory=list, max_length=10)
    commitments: list[Text] = Field(default_factory=list, max_length=10)
    escalation: Literal[
        "none", "negative", "person", "legal", "safety", "privacy", "fraud", "bereavement"
    ] = "none"
    confidence: float = Field(ge=0, le=1)


class Opinion(BaseModel):
    supported: list[bool] = Field(max_length=60)


class Translation(BaseModel):
    questions: list[Text] = Field(default_factory=list, max_length=10)


def write(chat: Chat, brief: Brief) -> Written:
    facts = _facts(brief)
    reply = chat.ask("draft", render_to_string("prompts/write.txt"), _content(brief, facts), Reply)
    cited = [facts[id - 1] for sentence in reply.sentences for id in sentence.facts if 0 < id <= len(facts)]
    # A small model can repeat a sentence until the list is full, and tracing would support every copy.
    texts = dict.fromkeys(sentence.text for sentence in reply.sentences if sentence.text)
    return Written(
        writer=chat.model,
        text=_laid_out(list(texts)),
        facts=tuple(dict.fromkeys([*cited, *facts])),
        confidence=reply.confidence,
        kind=TurnKind(reply.kind),
        unanswered=tuple(filter(None, reply.unanswered)),
        trigger=None if reply.escalation == "none" else Trigger(reply.escalation),
        commitments=tuple(reply.commitments),
    )


def second_opinion(chat: Chat, pairs: Sequence[tuple[str, str]]) -> list[bool]:
    """Sees evidence and sentences only, so the customer's mail cannot sway it."""
    content = [{"evidence": evidence, "sentence": sentence} for evidence, sentence in (CONTROL, *pairs)]
    verdicts = chat.ask(
        "second opinion", render_to_string("prompts/second_opinion.txt"), content, Opinion
    ).supported
    return verdicts[1:] if len(verdicts) == len(content) and not verdicts[0] else [False] * len(pairs)


def questions_in_english(chat: Chat, brief: Brief) -> list[str]:
    instructions = render_to_string("prompts/translate.txt")
    return chat.ask("translation", instructions, {"mail": _mail(brief)}, Translation).questions


def _facts(brief: Brief) -> list[Fact]:
    """Each answer whole and in its order, so that no step is lost to another question's runners-up."""
    findings = brief.grounding.findings
    needed = dict.fromkeys([*brief.also, *(fact for one in findings if one.answered for fact in one.answer)])
    ranked = [(rank, fact) for one in findings for rank, fact in enumerate((*one.answer, *one.hits))]
    best_first = (fact for _, fact in sorted(ranked, key=lambda pair: pair[0]))
    room = min(max(len(needed), MOST_FACTS), MOST_SENTENCES)
    return list(dict.fromkeys([*needed, *best_first]))[:room]


def _content(brief: Brief, facts: Sequence[Fact]) -> dict[str, object]:
    """What changes least comes first, since providers cache a prompt up to its first changed byte."""
    rules = {"tone": brief.tone, "most_words": brief.max_words, "never_say": brief.never_say}
    content = {
        "business": brief.business,
        "role": brief.role,
        "memory": [text[:TURN_BUDGET] for text in brief.memory],
        "rules": {name: value for name, value in rules.items() if value},
        "earlier": [
            {"from": "us" if turn.ours else "customer", "text": turn.text[:TURN_BUDGET]}
            for turn in brief.history[-MOST_TURNS:]
        ],
        "guidance": brief.guidance,
        "facts": _by_heading(facts, brief.details),
        "attachments": [{"name": name, "text": text[:TURN_BUDGET]} for name, text in brief.attachments[:3]],
        "mail": _mail(brief),
        "language": _language(brief),
    }
    return {name: value for name, value in content.items() if value or name == "facts"}


def _by_heading(facts: Sequence[Fact], details: Sequence[Detail]) -> dict[str, dict[int, str]]:
    grouped: dict[str, dict[int, str]] = {}
    for id, fact in enumerate(facts, 1):
        grouped.setdefault(fact.heading, {})[id] = fact.text
    for id, detail in enumerate(details, len(facts) + 1):
        grouped.setdefault(f"This customer's {detail.about}", {})[id] = detail.sentence
    return grouped


def _mail(brief: Brief) -> dict[str, str]:
    mail = {
        "from": brief.reading.first_name,
        "subject": brief.subject[:300],
        "text": brief.text[:MAIL_BUDGET],
    }
    return {name: value for name, value in mail.items() if value}


def _language(brief: Brief) -> str:
    """Triage says English when in doubt, so English is left for the model to see for itself."""
    if not brief.language and brief.reading.language == "en":
        return ""
    return LANGUAGES.get(brief.language or brief.reading.language, "")


def _laid_out(sentences: Sequence[str]) -> str:
    """A greeting and each step get a line of their own; the rest runs on."""
    text = ""
    for sentence in sentences:
        if text.endswith(",") and "\n" not in text:
            text += "\n\n"
        elif text:
            runs_on = text[-1] in ".!?" and not (sentence[0].isdigit() or sentence[0] in "-•")
            text += " " if runs_on else "\n"
        text += sentence
    return text
