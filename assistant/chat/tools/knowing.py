"""`search_knowledge` and `recall`: what the business has said is true, and what it remembers."""

from collections.abc import Iterable
from typing import Any

from pydantic import Field

from assistant.chat.records import LONGEST_ROUTE, cut
from assistant.chat.tools.calls import Arguments, Line, Result, Tool, Words, some
from assistant.grounding import ground
from assistant.triage.reading import Question, Reading
from autonomy.terms import TurnKind
from connect_site.errors import Refused
from knowledge.disagreements import disagreeing
from knowledge.models import Fact
from knowledge.search import search
from mail.models import Mailbox, Thread
from mail.terms import Priority
from memory import recall as recalling
from memory.models import Memory
from memory.recall import Recalled

MOST_FACTS = 4
MOST_MEMORIES = 20


class Search(Arguments):
    question: Words = Field(description="One question, in plain words.")
    judged: bool = Field(False, description="Also give the Facts that are judged to answer it. It is slower.")


class Recall(Arguments):
    about: str = Field(
        "",
        max_length=LONGEST_ROUTE,
        description="The url or address of a contact, thread or mailbox. Empty for every row of memory.",
    )


def search_knowledge(result: Result, asked: Search) -> None:
    hits = search(result.asker.workspace, asked.question, internal=True, limit=MOST_FACTS)
    add_facts(result, [hit.fact for hit in hits])
    for about, hit in zip(result.data["facts"], hits, strict=True):
        about["score"] = hit.score
    titles = ", ".join(dict.fromkeys(cut(hit.fact.source, 40) for hit in hits))
    result.found = f"{some(len(hits), 'Fact')} in {titles}" if hits else "No Facts"
    if asked.judged:
        _judge(result, asked.question)


def _judge(result: Result, question: str) -> None:
    """As the agent would for a customer's question, and so without internal Sources."""
    reading = Reading(
        TurnKind.INFORMATION, Priority.NORMAL, "en", (Question(question, question, bare=question),)
    )
    (finding,) = ground(result.asker.workspace, reading).findings
    answer = finding.answer if finding.answered else ()
    rivals = {fact for one in disagreeing(answer) for fact in (one.first, one.second)} - set(answer)
    result.data["answer"] = [_about(result, fact) for fact in answer]
    result.data["disagreeing"] = [_about(result, fact) for fact in sorted(rivals, key=str)]


def recall(result: Result, asked: Recall) -> None:
    rows = Memory.within(result.asker.workspace).select_related("mailbox", "contact")
    subject = _subject(result, asked.about) if asked.about else None
    if subject is None:
        recalled = [Recalled(row) for row in rows.order_by("tier", "key")[: MOST_MEMORIES + 1]]
    elif isinstance(subject, Thread):
        recalled = recalling.recall(subject.mailbox, subject.contact, subject.channel)
    elif isinstance(subject, Mailbox):
        recalled = recalling.recall(subject, None)
    elif thread := subject.threads.order_by("-since").first():
        recalled = recalling.recall(thread.mailbox, subject, thread.channel)
    else:
        recalled = recalling.recall(Mailbox(workspace=subject.workspace), subject)
    if subject:
        result.data["about"] = {"url": result.url(subject), "name": cut(getattr(subject, "contact", subject))}
    result.data["there_are_more"] = len(recalled) > MOST_MEMORIES
    add_memory(result, recalled[:MOST_MEMORIES])
    result.found = f"{some(len(result.data['memory']), 'row')} of memory"


def add_facts(result: Result, facts: Iterable[Fact]) -> None:
    result.data["facts"] = []
    for fact in facts:
        about = _about(result, fact)
        result.data["facts"].append(about)
        mark = "(Internal) " if fact.source.internal else ""
        text = f"{mark}{cut(fact.heading or fact.source, 100)}: {about['text']}"
        result.lines.append(Line("facts", text, fact.get_absolute_url()))


def _about(result: Result, fact: Fact) -> dict[str, Any]:
    return {
        "url": result.url(fact),
        "heading": cut(fact.heading, 200),
        "text": fact.text[:2000],
        "source": cut(fact.source),
        "source_url": result.url(fact.source),
        "internal": fact.source.internal,
    }


def add_memory(result: Result, recalled: Iterable[Recalled]) -> None:
    result.data["memory"] = []
    for one in recalled:
        row = one.row
        about = {
            "url": result.url(row),
            "key": row.key,
            "tier": row.get_tier_display(),
            "applies_to": cut(row.scope, 60),
            "text": cut(row.text, 700),
            "tags": row.tags[:20],
            "overrode": [{"tier": lost.get_tier_display(), "text": cut(lost.text)} for lost in one.overrode],
        }
        result.data["memory"].append(about)
        tags = f" [{cut(', '.join(row.tags), 120)}]" if row.tags else ""
        text = f"For {about['applies_to']}, {cut(row.key, 40)}{tags}: {about['text']}"
        result.lines.append(Line("memory", text, row.get_absolute_url()))


def _subject(result: Result, about: str) -> Any:
    if mailbox := Mailbox.within(result.asker.workspace).filter(address=about.lower()).first():
        return mailbox
    row = result.row(about) if about.startswith("/") else None
    try:
        return row if isinstance(row, Thread | Mailbox) else result.contact(about)
    except Refused as error:
        raise Refused("Memory is about a contact, a thread or a mailbox, and that is none.") from error


SEARCH = Tool(
    "search_knowledge",
    "Finds the business's Facts (policies, products, how-tos) nearest to a question. They may not answer it.",
    Search,
    search_knowledge,
)
RECALL = Tool(
    "recall",
    "Gives the memory (standing instructions and notes) that applies, narrowest first.",
    Recall,
    recall,
)
