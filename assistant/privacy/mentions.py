"""A person's address in rows that are not theirs. Those rows stay, and lose the address."""

import re
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from assistant.models import Rehearsal, RehearsedGap, RehearsedMail
from assistant.privacy.people import Person
from autonomy.models import Copy, Draft, FollowUp, Note, Revision, SavedReply, Sentence
from autonomy.models.offers import Offer
from connect_site.ai.models import Usage
from connect_site.workspaces.models import Owned
from knowledge.models import Asking, Fact, Gap, Record, Source
from mail.models import Call, Contact, Exclusion, Message, RawMail, Thread
from memory.models import Memory

STAND_IN = "[erased]"
STAND_IN_ADDRESS = "erased@erased.invalid"  # In an original, whose headers must still parse.
# Each model's way to its thread, if it has one, and the columns in which somebody may have put an address.
STRUCK_OUT: dict[type[Owned], tuple[str, tuple[str, ...]]] = {
    Thread: ("pk", ("subject", "guidance", "reason")),
    Message: ("thread", ("to", "cc", "forwarded_by", "sender_name", "subject", "text", "reason")),
    Draft: ("thread", ("to", "cc", "reason", "gates", "memory")),
    Revision: ("draft__thread", ("text",)),
    Sentence: ("revision__draft__thread", ("text", "why")),
    Copy: ("mail__thread", ("recipient", "reason")),
    Note: ("thread", ("text",)),
    FollowUp: ("thread", ("promise",)),
    Record: ("message__thread", ("reference", "values", "problem", "sentences")),
    Asking: ("message__thread", ("question",)),
    Gap: ("", ("question",)),
    Offer: ("", ("text", "question", "why")),
    Contact: ("", ("name",)),
    Call: ("", ("notes",)),
    Usage: ("", ("error",)),
    Rehearsal: ("", ("name", "files")),
    RehearsedMail: ("", ("sender_name", "subject", "text", "reason", "draft", "staff_reply")),
    RehearsedGap: ("", ("question", "wordings")),
}
# What staff chose to keep. Changing it would change how other mail is handled, so a manager is shown it.
KEPT: dict[type[Owned], tuple[str, ...]] = {
    Source: ("title", "text"),
    Fact: ("text",),
    Memory: ("key", "text", "tags"),
    SavedReply: ("title", "text"),
    Exclusion: ("value",),
}
RECIPIENTS = ("to", "cc")
_BLANK_LINE = re.compile(r"\r?\n\r?\n")
_NAME_BEFORE = r'(?:"[^"\r\n]{0,300}"|[^,:<>"]{0,300}?)\s{0,20}'


@dataclass(frozen=True)
class Mentions:
    rows: dict[type[Owned], list[UUID]]
    originals: list[Any]  # Messages' ids.
    threads: set[UUID]  # Other people's.

    def __bool__(self) -> bool:
        return any(self.rows.values()) or bool(self.originals)


def find(person: Person) -> Mentions:
    rows: dict[type[Owned], list[UUID]] = {}
    threads: set[Any] = set()
    for model, (way, columns) in STRUCK_OUT.items():
        rows[model] = _naming(person, model.within(person.workspace), columns)
        if way:
            threads |= set(model.objects.filter(pk__in=rows[model]).values_list(way, flat=True))
    # Quoted history is in the original alone, and so is all of a mail that could not be read.
    likely = Q(pk__in=rows[Message]) | Q(references__overlap=person.message_ids()) | Q(sender="")
    others = Message.within(person.workspace).filter(likely).exclude(pk__in=person.messages())
    originals = person.named_in_original(others)
    threads |= set(Message.objects.filter(pk__in=originals).values_list("thread", flat=True))
    return Mentions(rows, originals, threads - {None, *person.threads().values_list("pk", flat=True)})


def strike_out(person: Person, found: Mentions) -> None:
    Copy.objects.filter(pk__in=found.rows[Copy], recipient__iexact=person.address).delete()
    for model, (_, columns) in STRUCK_OUT.items():
        rows = model.objects.filter(pk__in=found.rows[model])
        for pk, *values in rows.select_for_update(no_key=True).values_list("pk", *columns):
            changes = {
                column: _fitted(model, column, _without(person, value, column))
                for column, value in zip(columns, values, strict=True)
                if names(person, value)
            }
            model.objects.filter(pk=pk).update(**changes)
    for raw in RawMail.objects.filter(message__in=found.originals).iterator(20):
        raw.content = _original_without(person, bytes(raw.content))
        raw.save(update_fields=["content"])


def kept(person: Person) -> list[Owned]:
    found: list[Owned] = []
    for model, columns in KEPT.items():
        rows: QuerySet[Any] = model.within(person.workspace)
        if model is Memory:
            rows = rows.exclude(pk__in=person.memory())
        elif model is Fact:
            rows = rows.exclude(source__in=[one for one in found if isinstance(one, Source)])
        found += model.objects.filter(pk__in=_naming(person, rows, columns))
    return found


def names(person: Person, value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(names(person, one) for one in (value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and bool(person.pattern.search(value))


def _naming(person: Person, rows: QuerySet[Any], columns: tuple[str, ...]) -> list[UUID]:
    if not person.address:
        return []
    rows = rows.alias(**{f"{column}_text": Cast(column, TextField()) for column in columns})
    likely = reduce(or_, (Q(**{f"{column}_text__icontains": person.address}) for column in columns))
    return [pk for pk, *values in rows.filter(likely).values_list("pk", *columns) if names(person, values)]


def _without(person: Person, value: Any, column: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _without(person, one) for key, one in value.items()}
    if isinstance(value, list):
        return [_without(person, one) for one in value if not (column in RECIPIENTS and names(person, one))]
    return person.pattern.sub(STAND_IN, value) if isinstance(value, str) else value


def _fitted(model: type[Owned], column: str, value: Any) -> Any:
    """The stand-in is longer than the shortest addresses."""
    most = getattr(model._meta.get_field(column), "max_length", None)
    return value[:most] if isinstance(value, str) else value


def _original_without(person: Person, raw: bytes) -> bytes:
    """In the headers, the name beside the address goes too. Every other byte stays as it was."""
    text = raw.decode(errors="surrogateescape")
    cut = blank.start() if (blank := _BLANK_LINE.search(text)) else len(text)
    with_name = rf"(?<=[:,])\s{{0,20}}{_NAME_BEFORE}<{re.escape(person.address)}>"
    head = re.sub(with_name, f" {STAND_IN_ADDRESS}", text[:cut], flags=re.I)
    return person.pattern.sub(STAND_IN_ADDRESS, head + text[cut:]).encode(errors="surrogateescape")
