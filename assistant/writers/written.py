"""What a writer is given and what it returns."""

from dataclasses import dataclass

from assistant.grounding import Grounding
from assistant.triage.reading import Reading
from autonomy.terms import Trigger, TurnKind
from knowledge.lookups.details import Detail
from knowledge.models import Fact

NO_ANSWER_YET = "We do not have that answer yet."


@dataclass(frozen=True)
class Turn:
    """One message of the thread so far."""

    ours: bool
    text: str


@dataclass(frozen=True)
class Brief:
    subject: str
    text: str
    reading: Reading
    grounding: Grounding
    business: str = ""
    role: str = "support"
    history: tuple[Turn, ...] = ()
    memory: tuple[str, ...] = ()
    guidance: str = ""
    also: tuple[Fact, ...] = ()  # Facts that the guidance asks to be mentioned.
    tone: str = ""
    max_words: int | None = None
    language: str = ""  # The language that a directive demands.
    never_say: tuple[str, ...] = ()
    attachments: tuple[tuple[str, str], ...] = ()  # The name and text of each that could be read.
    details: tuple[Detail, ...] = ()  # From the sender's own records.
    looked_up: bool = False  # They answer a question, which `grounding` therefore leaves out.


@dataclass(frozen=True)
class Written:
    writer: str  # "built-in", or the chat model's name.
    text: str  # Greeting and body. Code adds the signature.
    facts: tuple[Fact, ...]  # The evidence that the text is traced against.
    confidence: float
    kind: TurnKind
    unanswered: tuple[str, ...] = ()  # The questions that the text leaves open.
    trigger: Trigger | None = None
    commitments: tuple[str, ...] = ()
