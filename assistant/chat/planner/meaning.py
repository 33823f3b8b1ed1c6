"""What a question asks to have counted or listed, and the meanings that turn on the whole of it."""

from dataclasses import dataclass, field

from assistant.chat.planner.periods import Period
from assistant.chat.planner.subjects import Subject
from assistant.chat.planner.turn import Unclear
from assistant.chat.planner.wording import Wording, phrase

_PAST = phrase("were|was|got|did|holds|gets?")
_NOW = phrase("""
    held \\w+ (?:are|is)|still|currently|now|at the moment|(?<!what )are (?:\\w+ )?(?:held|on hold)
""")
WHO = phrase("who|whom|whose")
_OURS = phrase("we|our|connect|i|out|to|outgoing|outbound|replies|drafts?")
ROWS = phrase("ones?|these|those|them|anything|everything|things?|items?|stuff|what is|what|how many")
_NEXT = phrase("next|soonest")
_NOT_BY_DUE_DATE = phrase("promised?|add~|create~|made|complete~|finish~|did we")


@dataclass
class Query:
    """A turn stores it for the next, so its fields and the names of qualifiers need a migration to change."""

    noun: str = ""
    qualifiers: dict[str, bool] = field(default_factory=dict)  # False for one that is negated.
    period: Period | None = None
    versus: Period | None = None
    mailbox: str = ""
    member: str = ""
    subject: Subject | None = None
    topic: str = ""
    tag: str = ""
    group: str = ""
    extreme: str = ""  # "most" or "fewest".
    shape: str = ""
    limit: int = 0
    of_people: bool = False  # "How many customers wrote" counts customers, not mails.
    measure: str = ""  # Of usage: "count" or "tokens" in place of its cost.


def settle(wording: Wording, query: Query) -> None:
    """Meanings that turn on the rest of the question."""
    has = query.qualifiers
    if has.get("held") and "escalated" not in has:
        over_time = query.period or query.group in ("day", "week", "month") or query.extreme
        past = (wording.has(_PAST) and not wording.has(phrase("have|has|are|is"))) or wording.has(
            phrase("ever|so far")
        )
        if (over_time or past) and query.shape != "oldest" and not wording.has(_NOW):
            has["was_held"] = has.pop("held")
    theirs = (
        query.of_people or query.group == "contact" or (query.subject and query.subject.kind == "Contact")
    )
    if has.get("sent") and (theirs or wording.has(WHO)) and not query.member and not wording.has(_OURS):
        has["received"] = has.pop("sent")
    if has.get("sent") and {"automatic", "by_person", "failed"} & set(has):
        del has["sent"]
    doing = query.noun in ("follow_ups", "calls", "threads", "decisions") or {
        "sent",
        "due",
        "overdue",
        "answered",
    } & set(has)
    if query.member == "me" and not doing and not wording.has(phrase("my|mine|me|own|assigned")):
        query.member = ""  # "How many drafts do I have?" is asked of the shared inbox.
    if query.noun == "gaps" and query.extreme and not query.limit and wording.has(phrase("gaps|questions")):
        query.limit = 5
    if has.get("answered") and query.member:
        has["sent"] = has.pop("answered")
    if query.noun == "follow_ups" or (not query.noun and "due" in has):
        if query.period and wording.has(_NOT_BY_DUE_DATE) and "due" not in has:
            raise Unclear(
                "I can pick follow-ups by the day that they are due, but not by when they were made or done."
            )
        if query.shape == "oldest" and wording.has(_NEXT):
            has["upcoming"] = True
        elif not has and wording.has(phrase("owe~|chase~|to dos?|need~")):
            has["open"] = True
    if (
        not query.noun
        and query.member
        and not has
        and wording.has(ROWS)
        and wording.has(phrase("have|has|got|plate|mine"))
    ):
        query.noun = "threads"
