"""Reading order. Lines that share a gutter are either columns of text or a table without borders."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import mean

from knowledge.readers.pdf.borderless import Gutter, borderless_table, gutters_of
from knowledge.readers.pdf.shapes import MARKER, Item, Span, joined, lines_of

Line = list[Item]

_FEWEST_WORDS = 3  # In the average line of a column of text.
_FEWEST_LINES = 4


def in_reading_order(items: Sequence[Item]) -> Iterator[list[Item]]:
    """Runs of whole lines and tables, each run a column or a stretch of the page's full width."""
    lines, run = lines_of(items), list[Item]()
    done = place = 0
    while place < len(lines):
        if not _is_parted(lines, place):
            place += 1
            continue
        start, end = _band(lines, place, done)
        if columns := _columns(lines[start:end]):
            end = start + columns[0]
            yield [*run, *map(_whole, lines[done:start])]
            band, run = [item for line in lines[start:end] for item in line], []
            yield from in_reading_order([item for item in band if item.left < columns[1]])
            yield from in_reading_order([item for item in band if item.left >= columns[1]])
        elif found := borderless_table(lines[start:end], place - start):
            table, count = found
            run += [*map(_whole, lines[done:start]), table]
            end = start + count
        else:
            place += 1
            continue
        done = place = end
    yield [*run, *map(_whole, lines[done:])]


def _is_parted(lines: list[Line], place: int) -> bool:
    """Neighbouring columns need not have their lines level."""
    line, below = lines[place], lines[min(place + 1, len(lines) - 1)]
    beside = below[0].top < line[0].bottom + 2 and bool(gutters_of([*line, *below]))
    return len(line) > 1 or beside


def _band(lines: list[Line], place: int, first: int) -> tuple[int, int]:
    end = place + (1 if len(lines[place]) > 1 else 2)
    items = [item for line in lines[place:end] for item in line]
    while end < len(lines) and gutters_of([*items, *lines[end]]):
        items += lines[end]
        end += 1
    start, earliest = place, min(item.order for item in items)
    gutters = gutters_of(items)
    while (
        start > first and gutters and _belongs_above(lines[start - 1][0], lines[start][0], earliest, gutters)
    ):
        start -= 1
    return start, end


def _belongs_above(item: Item, below: Item, earliest: int, gutters: list[Gutter]) -> bool:
    near = below.top - item.bottom < 30
    return near and item.order > earliest and not any(item.left < a and b < item.right for a, b in gutters)


def _columns(band: list[Line]) -> tuple[int, float] | None:
    """How many lines the columns take, and where they part."""
    items = sorted((item for line in band for item in line), key=lambda item: item.order)
    for start, end in gutters_of(items):
        middle = (start + end) / 2
        left, right = ([item for item in items if (item.left < middle) is side] for side in (True, False))
        # What was written after the right column, and lies below it, begins the next section.
        foot = max(item.bottom for item in right)
        after = {
            id(item) for item in left if item.top > foot and item.order > right[-1].order > left[0].order
        }
        count = next((n for n, line in enumerate(band) if id(line[0]) in after), len(band))
        inside = [item for item in items if id(item) not in after]
        left = [item for item in left if id(item) not in after]
        # A table is written across, and columns are written down.
        crossings = sum((a.left < middle) != (b.left < middle) for a, b in pairwise(inside))
        written_down = crossings <= max(1, min(len(left), len(right)) // 4)
        if (written_down and not _is_tabular(left, right)) or (_runs_on(left) and _runs_on(right)):
            return count, middle
    return None


def _is_tabular(left: list[Item], right: list[Item]) -> bool:
    """Short entries, level with each other: a table made of one text box for each column."""
    if not all(isinstance(item, Span) for item in (*left, *right)):
        return False
    if len(lines_of(right)) == 1:
        return len(lines_of(left)) < _FEWEST_LINES
    sides = [[item.text for item in side if isinstance(item, Span)] for side in (left, right)]
    if any(MARKER.fullmatch(text.split()[0]) and " " in text for text in sides[1]):
        return False
    if (
        min(len(lines_of(side)) / len(side) for side in (left, right)) < 0.6
        and len(lines_of(left)) < len(left)
        and len(lines_of(right)) < len(right)
    ):
        return False
    level = sum(any(abs(a.bottom - b.bottom) < 2 for a in left) for b in right) >= len(right) * 0.9
    figures = sum(any(map(str.isdigit, text)) for text in sides[1]) > len(right) / 2
    return level and figures and mean(len(text.split()) for text in sides[1]) < _FEWEST_WORDS


def _runs_on(side: list[Item]) -> bool:
    """Like wrapped prose: long lines, most of which begin in the middle of a sentence."""
    texts = [item.text for item in side if isinstance(item, Span)]
    wrapped = sum(text[0].islower() and len(text.split()) > _FEWEST_WORDS for text in texts)
    return wrapped >= max(_FEWEST_LINES, len(side) * 0.6)


def _whole(line: Line) -> Item:
    spans = [item for item in line if isinstance(item, Span)]
    return joined(spans) if spans else line[0]
