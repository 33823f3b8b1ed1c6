"""From a question's slots to the arguments of `data_query`, and the words that say how it was read."""

from dataclasses import dataclass
from typing import Any

from assistant.chat.markdown import plain
from assistant.chat.planner.meaning import Query
from assistant.chat.planner.periods import Period
from assistant.chat.planner.qualifiers import QUALIFIERS, Where
from assistant.chat.planner.queries import MOST_ROWS
from assistant.chat.planner.turn import Unclear
from assistant.chat.planner.vocabulary import PLACES
from assistant.chat.tools.calls import Call
from assistant.chat.tools.datasets import DATASETS
from assistant.chat.tools.filters import STATUSES
from mail.terms import Lead, Priority, Stage, State

FEW = 5
_TIMES = {
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "day": "day",
    "week": "week",
    "month": "month",
}
_VALUES = {
    "state": [state for state in State.values if state != State.SENT],
    "stage": Stage.values,
    "lead": Lead.values,
    "priority": [name.lower() for name in Priority.names],
}
# What a grouping is called where a kind of record has no field of that name.
_OTHER_NAMES = {
    "state": ("status", "outcome", "lead"),
    "stage": ("lead",),
    "owner": ("by",),
    "kind": ("trigger", "reason", "purpose", "outcome", "status", "lead"),
}
_NOUNS = {"messages": "mail", "usage": "model call"}
_TOWARDS = {"calls": "with", "follow_ups": "to", "drafts": "for"}


@dataclass(frozen=True)
class Plan:
    records: str
    where: Where
    group: str
    noun: str
    said: str  # Markdown: the filters in words.

    def call(self, query: Query, period: Period | None) -> Call:
        arguments: dict[str, Any] = {"records": self.records, "where": self.where}
        if period:
            days = {"since": period.first, "until": period.last}
            arguments |= {name: day.isoformat() for name, day in days.items() if day}
        if self.group:
            return Call("data_query", arguments | {"group_by": self.group})
        soonest = self.records == "follow_ups" and query.shape not in ("newest", "recent")
        order = "oldest" if query.shape == "oldest" or soonest else "newest"
        if self.records == "gaps" and query.shape not in ("newest", "oldest", "recent"):
            order = "most_asked"
        limit = query.limit or (FEW if query.shape == "count" else MOST_ROWS)
        return Call("data_query", arguments | {"order": order, "limit": limit})


def plan(query: Query) -> Plan:
    """With the first kind of record that can take every filter."""
    narrowing = [name for name in query.qualifiers if name != "received"] or list(query.qualifiers)
    places = PLACES.get(query.noun) or [query.noun] * bool(query.noun)
    places = places or [place for name in narrowing for place in QUALIFIERS[name].places]
    if not places:
        raise Unclear("")
    faults = []
    for records in places:
        try:
            where = _where(query, records)
            return Plan(records, where, _group(query, records, where), *_said(query, records, where))
        except Unclear as fault:
            faults.append(fault)
    raise faults[0]


def _where(query: Query, records: str) -> Where:
    dataset, where = DATASETS[records], _qualified(query, records)
    if records == "messages":
        ours = query.noun == "replies" and not where
        where = ({"direction": "sent", "state": ["sent"]} if ours else {"direction": "received"}) | where
    if records == "gaps" and "status" not in where:
        where["status"] = ["open"]
    doer = "owner" not in dataset.fields or records == "decisions" or where.get("direction") == "sent"
    if records == "drafts" and query.member and {"edited", "sent", "discarded"} & set(query.qualifiers):
        raise Unclear("I cannot pick drafts by who edited, sent or discarded them.")
    scope = {"mailbox": query.mailbox, "by" if doer else "owner": query.member, "tag": query.tag}
    if query.subject:
        scope[query.subject.kind.lower()] = query.subject.url
    for name, value in scope.items():
        if value and name not in dataset.fields:
            raise Unclear(
                f"I cannot narrow {dataset.noun} records by {'member' if name in ('by', 'owner') else name}."
            )
    return where | {name: value for name, value in (scope | {"words": query.topic}).items() if value}


def _qualified(query: Query, records: str) -> Where:
    where: Where = {}
    for name, wanted in query.qualifiers.items():
        qualifier = QUALIFIERS[name]
        if records not in qualifier.places:
            raise Unclear(
                f"I cannot pick {DATASETS[records].noun} records that are {qualifier.said or name}."
            )
        adds = qualifier.places[records]
        for key, value in (adds if wanted else _opposite(records, name, adds)).items():
            where[key] = _both(where[key], value) if key in where else value
    return where


def _both(first: Any, second: Any) -> Any:
    """ "Waiting and held" is the narrower of the two; "urgent and high" can only mean either."""
    if isinstance(first, list):
        return [value for value in first if value in second] or [*first, *second]
    if first != second:
        raise Unclear("Those filters rule each other out.")
    return first


def _opposite(records: str, name: str, where: Where) -> Where:
    if name == "sent" and records in QUALIFIERS["unanswered"].places and records != "drafts":
        return QUALIFIERS["unanswered"].places[records]
    where = {key: value for key, value in where.items() if key != "direction"}
    if len(where) == 1:
        ((key, value),) = where.items()
        values = STATUSES.get(DATASETS[records].noun) if key == "status" else _VALUES.get(key)
        if isinstance(value, bool):
            return {key: not value}
        if values:
            return {key: [other for other in values if other not in value]}
    raise Unclear(f"I cannot pick those that are not {QUALIFIERS[name].said or name}.")


def _group(query: Query, records: str, where: Where) -> str:
    group = query.group or ("contact" if query.of_people and query.shape == "count" else "")
    if not group or group in _TIMES:
        return _TIMES.get(group, "")
    fields = DATASETS[records].fields
    if where.get("escalated") and group in ("reason", "kind"):
        group = "trigger"
    elif group == "kind" and records in ("messages", "threads", "drafts"):
        if not query.qualifiers.keys() - {"received"} and (query.extreme or records == "messages"):
            raise Unclear(
                "I can group by mailbox, state, reason, owner, contact, priority or day, but not by topic."
            )
        group = "reason"
    elif group == "owner" and (records == "decisions" or where.get("direction") == "sent"):
        group = "by"
    others = [name for name in _OTHER_NAMES.get(group, ()) if name != "lead" or records == "contacts"]
    if found := next((name for name in (group, *others) if name in fields), ""):
        return found
    raise Unclear(f"I cannot group {DATASETS[records].noun} records by {group}.")


def _said(query: Query, records: str, where: Where) -> tuple[str, str]:
    noun, named = _NOUNS.get(records, DATASETS[records].noun), dict(query.qualifiers)
    if records == "drafts" and (where.get("escalated") or where.get("trigger")):
        noun = "escalation"
        named.pop("escalated", None)
    said = [
        f"{'' if wanted else 'not '}{QUALIFIERS[name].said}"
        for name, wanted in named.items()
        if QUALIFIERS[name].said
    ]
    either = any(isinstance(value, list) and len(value) == len(said) > 1 for value in where.values())
    before = [] if either else [one for one in dict.fromkeys(said) if " " not in one and one != "sent"]
    noun = " ".join([*before, noun])
    parts = [(" or " if either else " and ").join(one for one in said if one not in before)]
    if not said and records == "messages":
        parts = [where["direction"]]
    elif not said and records == "gaps":
        noun = "open gap"
    if query.subject:
        towards = "to" if where.get("direction") == "sent" else _TOWARDS.get(records, "from")
        parts.append(f"{'in' if query.subject.kind == 'Thread' else towards} {query.subject.linked}")
    member = "you" if query.member == "me" else plain(query.member)
    parts += [
        f"with the words “{plain(query.topic)}”" if query.topic else "",
        f"tagged {plain(query.tag)}" if query.tag else "",
        f"{'by' if 'by' in where else 'owned by'} {member}" if member else "",
        f"in {plain(query.mailbox)}" if query.mailbox else "",
    ]
    return noun, " ".join(filter(None, parts))
