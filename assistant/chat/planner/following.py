"""Follow-on questions: "and the week before?", "by mailbox?", "which ones?", "what about Ruth?"."""

from dataclasses import asdict, replace
from datetime import date
from typing import Any

from assistant.chat.planner import queries
from assistant.chat.planner.meaning import Query
from assistant.chat.planner.periods import Period
from assistant.chat.planner.qualifiers import QUALIFIERS
from assistant.chat.planner.subjects import Subject
from assistant.chat.planner.turn import Turn, Unclear
from assistant.chat.planner.wording import Wording, phrase

GOES_ON = phrase(
    "^(?:ok |okay |thanks |and |so |now )*(?:and|what about|how about|same (?:\\w+ )?for|now|also)|instead"
)
_NARROWS = phrase("""
    (?:of|among) (?:those|these|them|which)|those|these|^(?:and |ok |now )?(?:only|just|excluding|without|
    except)|only$|
    (?:are|were) they|them$|(?:the|which) (?:\\w+ ){0,2}ones
""")  # fmt: skip
_STEP = phrase("""
    (?:the )?(?P<unit>day|week|fortnight|month|quarter|year|period|one) (?P<way>before|prior|earlier|
    after)(?: to)?
    (?: that| then)?(?! (?:last|yesterday))|
    (?:the )?(?P<way2>previous|prior|preceding|following) (?P<unit2>day|week|fortnight|month|quarter|year|
    period)|
    (?P<way3>before|after) that
""")  # fmt: skip
_EVER = phrase("overall|in total|all time|ever|altogether|in all")
_EVERYONE = phrase("(?:for )?(?:everyone|everybody)|all (?:the )?mailboxes")
_WHICH = phrase("which|who|whom|whose|what (?:are|were)|show|list|them|those|details|names?")


def kept(query: Query) -> dict[str, Any]:
    """As JSON."""
    plain = asdict(query)
    for period in filter(None, (plain["period"], plain["versus"])):
        period |= {end: period[end] and period[end].isoformat() for end in ("first", "last")}
    return plain


def read(turn: Turn, wording: Wording) -> Query:
    """The question's own query, or the previous one with this question's changes."""
    if not (earlier := _earlier(turn)):
        return queries.read(turn, wording)
    stepped = _take_step(wording, earlier)
    everyone = wording.take(_EVERYONE)
    goes_on, narrows = wording.has(GOES_ON) or stepped, wording.has(_NARROWS)
    query = queries.read(turn, wording, earlier.noun)
    query.period = query.period or stepped
    if (query.noun or query.qualifiers) and not (goes_on or narrows):
        return query
    if (
        query.noun
        and (query.shape or query.qualifiers)
        and not (stepped or (narrows and query.noun == earlier.noun))
    ):
        return replace(
            query,
            period=query.period or (earlier.period if goes_on and query.shape == earlier.shape else None),
        )
    ever = wording.has(_EVER)
    if query == Query() and not (ever or everyone or wording.has(_WHICH)):
        raise Unclear("")
    changes = {name: value for name, value in vars(query).items() if value}
    merged = replace(earlier, **changes)
    if query.noun and query.noun != earlier.noun:
        merged.qualifiers, merged.of_people = query.qualifiers, False
    elif query.qualifiers and (narrows or not _rivals(earlier, query)):
        merged.qualifiers = earlier.qualifiers | query.qualifiers
    elif query.qualifiers and earlier.noun not in ("follow_ups", "contacts", "threads", "gaps"):
        merged.noun = query.noun
    if query.period or ever:
        merged.period, merged.versus = query.period, query.versus
    if query.subject or query.member or everyone:
        merged.subject, merged.member = query.subject, query.member
    if query.member and not query.qualifiers:
        merged.qualifiers = {name: wanted for name, wanted in merged.qualifiers.items() if name != "unowned"}
    elif "unowned" in query.qualifiers:
        merged.member = query.member
    if everyone:
        merged.mailbox = ""
    if query.group:
        merged.extreme, merged.limit, merged.shape = query.extreme, query.limit, ""
    elif query.shape or (not changes and wording.has(_WHICH)):
        merged = replace(
            merged, group="", extreme=query.extreme, limit=query.limit, shape=query.shape or "list"
        )
    return merged


def _rivals(earlier: Query, query: Query) -> bool:
    """After "how many were held?", "and dropped?" asks something else, and "and urgent?" may as well."""
    return bool(earlier.qualifiers) and not any(
        QUALIFIERS[name].said.startswith(("with the reason", "for "))
        for name in query.qualifiers
        if not set(earlier.qualifiers) - {"held", "was_held", "escalated"}
    )


def _take_step(wording: Wording, earlier: Query) -> Period | None:
    if not (found := wording.peek(_STEP)) or not earlier.period:
        return None
    unit = (found["unit"] or found["unit2"] or "one").replace("one", "period")
    later = (found["way"] or found["way2"] or found["way3"]) in ("after", "following")
    first, last = earlier.period.first, earlier.period.last
    if unit == "period" and first and last and first.day == 1 and (last - first).days >= 27:
        unit = {1: "month", 3: "quarter", 12: "year"}.get(round((last - first).days / 30), "period")
    wording.take(_STEP)
    if not (period := earlier.period.stepped(unit, 1 if later else -1)):
        raise Unclear("Which days do you mean?")
    return period


def _earlier(turn: Turn) -> Query | None:
    if not (plain := turn.carried.get("query")):
        return None
    query = Query(**plain)
    for name in ("period", "versus"):
        if period := plain[name]:
            first, last = (
                date.fromisoformat(period[end]) if period[end] else None for end in ("first", "last")
            )
            setattr(query, name, Period(first, last, period["said"]))
    query.subject = Subject(**plain["subject"]) if plain["subject"] else None
    return query
