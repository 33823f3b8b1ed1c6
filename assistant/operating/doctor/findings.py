from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    verdict: str
    words: str
    fix: str = ""

    @property
    def is_problem(self) -> bool:
        return self.verdict == "problem"


Findings = Iterator[Finding]


def ok(words: str) -> Finding:
    return Finding("ok", words)


def problem(words: str, fix: str = "") -> Finding:
    return Finding("problem", words, fix)


def skipped(words: str) -> Finding:
    return Finding("skipped", words)
