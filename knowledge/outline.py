"""The one shape that every reader gives, and that `Source.text` holds.

An outline is plain text that staff can read and edit. A blank line parts two blocks, no line is wrapped,
and only the start of a line has meaning: "# " a heading, "- " an item, "1. " a step, "|" a table row (the
first names the columns), and "Q: " a question, which the rest of its block answers.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    HEADING = auto()
    PROSE = auto()
    ITEM = auto()
    STEP = auto()
    ROW = auto()
    QUESTION = auto()


@dataclass(frozen=True)
class Line:
    kind: Kind
    text: str  # Without its marker, except that a step keeps its number and a row its bars.
    start: int
    depth: int = 0  # A heading's level, or an item's indent.

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_MARKERS = (
    (Kind.HEADING, re.compile(r"(#{1,6}) +")),
    (Kind.ITEM, re.compile(r"( *+)- +")),
    (Kind.STEP, re.compile(r"( *+)(?=(?:\d{1,2}[.)]|Step \d{1,2}[.:]) +\S)")),
    (Kind.ROW, re.compile(r"()(?=\|.*\|$)")),
    (Kind.QUESTION, re.compile(r"()Q: +")),
    (Kind.PROSE, re.compile(r"()(?:A: +| *)")),
)
_BAR = re.compile(r"(?<!\\)\|")


def blocks(outline: str) -> Iterator[list[Line]]:
    """The runs of lines between blank lines. A heading is always a block of its own."""
    block: list[Line] = []
    offset = 0
    for raw in outline.split("\n"):
        line = parse_line(raw, offset)
        offset += len(raw) + 1
        if block and (not line.text or line.kind in (Kind.HEADING, Kind.QUESTION) or _ends(block)):
            yield block
            block = []
        if line.text:
            block.append(line)
    if block:
        yield block


def parse_line(raw: str, offset: int = 0) -> Line:
    kind, marker = next((kind, found) for kind, pattern in _MARKERS if (found := pattern.match(raw)))
    return Line(kind, raw[marker.end() :].rstrip(), offset + marker.end(), len(marker[1]))


def cells(row: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _BAR.split(row)[1:-1]]


def join(parts: Iterable[str]) -> str:
    return "\n\n".join(part for part in parts if part.strip())


def heading(text: str, level: int) -> str:
    return f"{'#' * level} {one_line(text)}" if text.strip() else ""


def table(rows: Iterable[Sequence[str]]) -> str:
    escaped = ([one_line(cell).replace("|", "\\|") for cell in row] for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in escaped if any(row))


def pair(question: str, answer: str) -> str:
    lines = filter(None, map(one_line, answer.splitlines()))
    first = next(lines, "")
    label = "A: " if parse_line(first).kind is Kind.PROSE else ""
    return "\n".join([f"Q: {one_line(question)}", label + first, *lines])


def one_line(text: str) -> str:
    return " ".join(text.split())


def _ends(block: list[Line]) -> bool:
    return block[-1].kind is Kind.HEADING
