"""What grounding learns about a message's questions."""

from dataclasses import dataclass

from assistant.triage.reading import Ask, Question
from knowledge.models import Fact

ANSWERED = 0.55


@dataclass(frozen=True)
class Finding:
    question: Question
    hits: tuple[Fact, ...] = ()  # The few best Facts, which a chat model is shown.
    answer: tuple[Fact, ...] = ()  # Best first. Below ANSWERED it is a best guess, or empty.
    match: float | None = None  # The probability that `answer` answers the question; None is no hit.

    @property
    def answered(self) -> bool:
        return self.match is not None and self.match >= ANSWERED


@dataclass(frozen=True)
class Grounding:
    findings: tuple[Finding, ...] = ()

    @property
    def match(self) -> float | None:
        """The lowest among the questions that knowledge can settle. The others have gates of their own."""
        asked = [finding for finding in self.findings if finding.question.ask is Ask.INFORMATION]
        matches = [finding.match for finding in asked if finding.match is not None]
        return min(matches) if matches and len(matches) == len(asked) else None
