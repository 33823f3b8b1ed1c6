"""The Assistant's chats that touched a person. One answer may repeat another, so a chat goes whole."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote
from uuid import UUID

from assistant.models import Conversation, Event, Proposal, Turn
from assistant.privacy.people import Person
from autonomy.models import Draft, FollowUp
from knowledge.models import Gap

_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
OF_A_TURN = ("question", "route", "pin", "answer", "trouble", "steps", "notes", "sources", "links", "carry")


def about(person: Person) -> set[UUID]:
    """Those that link to a record of theirs, or hold their address or their full name."""
    ids, words = _ids_of(person), (person.contact.name.split() if person.contact and person.address else [])
    name = r"\s+".join(map(re.escape, words)) if len(words) > 1 else "(?!)"
    naming = re.compile(rf"{person.pattern.pattern}|(?<!\w){name}(?!\w)", re.I)
    found = set()
    for conversation, *values in _everything_said(person):
        text = "\n".join(_strings(values))
        plain = unquote(text).replace("\\", "")  # Without a link's escapes, or Markdown's.
        if naming.search(plain) or not ids.isdisjoint(_ID.findall(text)):
            found.add(conversation)
    return found


def _ids_of(person: Person) -> set[str]:
    threads, messages = person.threads(), person.messages()
    rows = (
        threads,
        messages,
        person.calls(),
        person.memory(),
        person.restrictions(),
        Draft.objects.filter(thread__in=threads),
        FollowUp.objects.filter(thread__in=threads),
        Gap.objects.filter(askings__message__in=messages),
    )
    ids = {str(pk) for some in rows for pk in some.values_list("pk", flat=True)}
    return ids | {str(person.contact.pk)} if person.contact else ids


def _everything_said(person: Person) -> Iterator[tuple[Any, ...]]:
    workspace = person.workspace
    yield from Conversation.within(workspace).values_list("pk", "title", "pin").iterator()
    # Events before turns, since a turn that ends meanwhile takes over what its events held.
    yield from Event.objects.filter(turn__workspace=workspace).values_list("turn__conversation", "data")
    yield from Turn.within(workspace).values_list("conversation", *OF_A_TURN).iterator(200)
    proposals = Proposal.within(workspace)
    yield from proposals.values_list("turn__conversation", "arguments", "title", "changes", "outcome", "url")


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for one in value.values() if isinstance(value, dict) else value:
            yield from _strings(one)
    elif isinstance(value, str):
        yield value
