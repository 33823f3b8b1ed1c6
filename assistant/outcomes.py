"""What the agent's five steps can end in. Nothing has been recorded yet."""

from dataclasses import dataclass

from assistant.grounding import Grounding
from assistant.triage import Reading
from autonomy.gates import Case, Hold, Result, first_hold
from autonomy.terms import TurnKind
from knowledge.models import Record
from memory.models import Memory
from memory.recall import Recalled


@dataclass(frozen=True)
class NoReply:
    reading: Reading
    code = "no_reply_needed"
    reason = "It asks for nothing, so it needs no reply"


@dataclass(frozen=True)
class Blocked:
    reading: Reading
    by: Memory
    records: tuple[Record, ...] = ()
    code = "blocked"

    @property
    def reason(self) -> str:
        return f"Blocked by the memory “{self.by.key}”"


@dataclass(frozen=True)
class Drafted:
    reading: Reading
    grounding: Grounding
    writer: str
    kind: TurnKind
    case: Case
    results: tuple[Result, ...]
    gaps: tuple[str, ...]
    memories: tuple[Recalled, ...] = ()
    records: tuple[Record, ...] = ()

    @property
    def hold(self) -> Hold | None:
        return first_hold(self.results)


Outcome = NoReply | Blocked | Drafted
