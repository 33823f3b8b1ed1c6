"""What triage learns from a message."""

from dataclasses import dataclass
from enum import StrEnum

from autonomy.terms import Trigger, TurnKind
from mail.terms import Priority


class Ask(StrEnum):
    INFORMATION = "information"  # The only kind that knowledge can settle.
    PRICING = "pricing"  # To set, negotiate, match or discount a price.
    GUARANTEE = "guarantee"
    ACTION = "action"
    OWN_ORDER = "own_order"


@dataclass(frozen=True)
class Question:
    text: str  # In the customer's words.
    query: str  # The same, with what it needs from the subject and the story to make sense alone.
    ask: Ask = Ask.INFORMATION
    wants_amount: bool = False  # It asks what something costs.
    bare: str = ""  # The question alone, without its lead-in or any added context.
    context: tuple[str, ...] = ()  # The phrases that `query` adds to `bare`.
    story: str = ""  # The nearest statements, where a condition that bears on the answer may be.


@dataclass(frozen=True)
class Reading:
    kind: TurnKind
    priority: Priority
    language: str  # ISO 639-1.
    questions: tuple[Question, ...] = ()
    trigger: Trigger | None = None
    trigger_words: str = ""  # The sentence that set off the trigger.
    instruction: str = ""  # A sentence that tries to instruct the agent.
    unsubscribes: bool = False
    first_name: str = ""  # What to call the sender, when that is clear.

    @property
    def needs_reply(self) -> bool:
        return self.priority != Priority.NONE
