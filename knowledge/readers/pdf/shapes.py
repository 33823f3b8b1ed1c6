"""What lies on a page. Distances are in points from its top left corner."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

MARKER = re.compile(r"[•·‣▪◦●○■□◆➢►✓*–-]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.?")
# In ems. Justified text stretches its spaces further than the narrowest gap between cells.
_WIDEST_GAP = 0.85
_WIDEST_SPACE = 1.5
_WIDEST_HANGING = 4


@dataclass(frozen=True)
class Page:
    number: int
    height: float
    drawn: bool
    pictured: bool
    scanned: bool
    annotated: bool
    sideways: bool


@dataclass
class Box:
    left: float
    right: float
    top: float
    bottom: float


@dataclass
class Span(Box):
    """A word, or words that stand together on a line."""

    text: str
    size: float
    bold: bool
    order: int  # In which the file draws it, which is usually the order in which it was written.
    spaced: bool = False  # A space is drawn after it.


@dataclass
class Table(Box):
    rows: list[list[str]]  # A cell keeps its line ends, so that hyphenation can be undone.
    bold: list[list[bool]]
    order: int
    ruled: bool = True


Item = Span | Table
Placed = TypeVar("Placed", bound=Box)


def lines_of(items: Iterable[Placed]) -> list[list[Placed]]:
    """From the top down, what stands side by side."""
    lines: list[list[Placed]] = []
    for item in sorted(items, key=lambda one: one.top):
        if lines and _level(lines[-1][0], item):
            lines[-1].append(item)
        else:
            lines.append([item])
    return [sorted(line, key=lambda one: one.left) for line in lines]


def spans_of(words: Sequence[Span]) -> list[Span]:
    runs: list[list[Span]] = []
    for word in words:
        if runs and _follows(runs[-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    spans = []
    for line in lines_of(map(joined, runs)):  # Some programs draw a bullet, or a bold word, out of turn.
        spans.append(line[0])
        for span in line[1:]:
            last = spans[-1]
            if span.left - last.right < last.size * 0.4 or _hangs(last, span) or _stretched(last, span):
                spans[-1] = joined([last, span])
            else:
                spans.append(span)
    return spans


def joined(spans: Sequence[Span]) -> Span:
    sizes: Counter[float] = Counter()
    text, edge = "", None
    for span in spans:
        sizes[span.size] += len(span.text)
        touches = edge is None or (abs(span.left - edge.right) < span.size * 0.1 and not edge.spaced)
        text += span.text if touches else f" {span.text}"
        edge = span
    longest = max(spans, key=lambda span: len(span.text))
    worded = [span for span in spans if re.search(r"\w", span.text) and not MARKER.fullmatch(span.text)]
    return Span(
        left=min(span.left for span in spans),
        right=max(span.right for span in spans),
        top=longest.top,
        bottom=longest.bottom,
        text=text,
        size=sizes.most_common(1)[0][0],
        bold=all(span.bold for span in worded or spans),
        order=min(span.order for span in spans),
        spaced=spans[-1].spaced,
    )


def cell_text(spans: Iterable[Span]) -> str:
    return "\n".join(joined(line).text for line in lines_of(spans))


def _level(one: Box, other: Box) -> bool:
    shared = min(one.bottom, other.bottom) - max(one.top, other.top)
    both_text = isinstance(one, Span) and isinstance(other, Span)
    return both_text and shared > min(one.bottom - one.top, other.bottom - other.top) * 0.6


def _follows(run: list[Span], word: Span) -> bool:
    last = run[-1]
    gap = (word.left - last.right) / max(last.size, word.size)
    ordinary = _WIDEST_SPACE if last.spaced or last.text.endswith((".", ",", ":")) else _WIDEST_GAP
    return _level(last, word) and -0.5 < gap < ordinary


def _hangs(marker: Span, text: Span) -> bool:
    if marker.bold and text.bold and len(marker.text) < 3 and marker.text.isdecimal():  # A numbered heading.
        return text.text[0].isupper() and text.left - marker.right < text.size * _WIDEST_SPACE
    is_figure = marker.text[0].isdigit() and marker.text[-1].isdigit()
    starts = text.text[0].isupper() and " " in text.text if is_figure else not MARKER.fullmatch(text.text)
    return (
        bool(MARKER.fullmatch(marker.text))
        and starts
        and text.left - marker.right < text.size * _WIDEST_HANGING
    )


def _stretched(last: Span, span: Span) -> bool:
    """A loose line of justified text: single words, with a drawn space between them."""
    return (
        last.spaced
        and " " not in span.text
        and span.text.islower()
        and span.left - last.right < span.size * _WIDEST_HANGING
    )
