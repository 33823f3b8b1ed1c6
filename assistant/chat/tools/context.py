"""`record_context`: what one record says."""

from typing import Any

from django.db import models

from assistant.chat.records import cut
from assistant.chat.tools import customers, knowing
from assistant.chat.tools.calls import Arguments, Line, Result, Tool, Url, some
from autonomy.models import Draft
from connect_site.workspaces.fields import SecretField
from knowledge.models import Disagreement, Fact, Gap, Source
from mail.models import Call, Contact, Thread
from memory.models import Memory
from memory.recall import Recalled

MOST_MAILS = 6
LONGEST_MAIL = 1200
MOST_ROWS = 5


class Read(Arguments):
    record: Url


def record_context(result: Result, asked: Read) -> None:
    row = result.row(asked.record)
    record = result.records[result.url(row)]
    result.data = {"kind": record.kind, "url": record.url}
    result.found = f"{record.kind}: {record.label}"
    match row:
        case Thread():
            _thread(result, row)
        case Contact():
            customers.describe(result, row)
        case Source():
            facts = row.facts.filter(retired=False).defer("embedding", "words").order_by("start")
            result.data |= {"title": cut(row), "internal": row.internal, "fact_count": facts.count()}
            knowing.add_facts(result, facts[: knowing.MOST_FACTS])
        case Fact():
            result.data |= {"retired": row.retired, "version": row.version}
            knowing.add_facts(result, [row])
        case Disagreement():
            result.data["settled"] = row.settled
            knowing.add_facts(result, [row.first, row.second])
        case Memory():
            knowing.add_memory(result, [Recalled(row)])
        case Call():
            notes = f"Call with {cut(row.contact)} on {result.time(row.created_at)}: {cut(row.notes, 1000)}"
            result.data["contact"] = {"url": result.url(row.contact), "call": notes}
            result.lines.append(Line("contact", notes, record.url))
        case Gap():
            askings = row.askings.select_related("message__thread__contact").order_by("-created_at")
            result.data |= {
                "question": cut(row, 300),
                "answered": bool(row.answer_id),
                "times_asked": askings.count(),
                "asked_in": [result.url(asking.message) for asking in askings[:MOST_ROWS]],
            }
        case _:
            result.data["fields"] = _fields(result, row)


def _thread(result: Result, thread: Thread) -> None:
    mails = thread.messages.defer("words").order_by("-received_at", "-created_at")
    held = thread.drafts.filter(status=Draft.Status.HELD).first()
    notes = thread.notes.select_related("by").order_by("-created_at")[:MOST_ROWS]
    result.data |= {
        "subject": cut(thread),
        "from": cut(thread.contact),
        "address": thread.contact.address,
        "contact_url": result.url(thread.contact),
        "mailbox": thread.mailbox.address,
        "state": thread.state,
        "reason": cut(thread.reason, 200),
        "stage": thread.stage,
        "priority": thread.get_priority_display().lower(),
        "owner": cut(thread.owner or ""),
        "automation": thread.automation,
        "tags": thread.tags,
        "snoozed_until": result.time(thread.snoozed_until),
        "mail_count": mails.count(),
        "mails": [
            {
                "at": result.time(mail.received_at),
                "direction": "sent" if mail.ours else "received",
                "by": cut(mail.sender_name or ("Connect" if mail.ours else mail.sender)),
                "state": mail.state,
                "text": cut(mail.text, LONGEST_MAIL),
            }
            for mail in reversed(mails[:MOST_MAILS])
        ],
        "held_draft": cut(held.latest().text, LONGEST_MAIL) if held else "",
        "notes": [{"by": cut(note.by), "text": cut(note.text, 300)} for note in notes],
        "follow_ups": customers.promises(result, thread.follow_ups.all()),
    }
    result.found += f", {some(result.data['mail_count'], 'mail')}"


def _fields(result: Result, row: models.Model) -> dict[str, str]:
    shown: dict[str, str] = {}
    for field in row._meta.fields:
        if field.editable and not isinstance(field, SecretField):
            display = getattr(row, f"get_{field.name}_display", None)
            value: Any = display() if display else getattr(row, field.name)
            if isinstance(field, models.DateTimeField):
                value = result.time(value)
            elif isinstance(value, Thread):
                result.url(value)
            shown[str(field.verbose_name)] = "" if value is None else cut(value, 300)
    return shown


TOOL = Tool(
    "record_context",
    "Reads one record. For a thread: its mails, held draft, notes and follow-ups.",
    Read,
    record_context,
)
