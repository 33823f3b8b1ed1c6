"""What the lookups learn about a mail."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from assistant.triage import Question
from knowledge.lookups.details import Detail
from knowledge.models import Record


@dataclass(frozen=True)
class Looked:
    records: tuple[Record, ...] = ()  # Unsaved. Staff see them all.
    details: tuple[Detail, ...] = ()  # All that a writer may see.
    answers: Mapping[Question, tuple[Detail, ...]] = field(default_factory=dict)
    problem: str = ""  # Why nothing may be told.
    left_open: str = ""  # Something else that the mail says, which no record settles.
