"""A grid of cells as a table with one header row, whichever format it came from."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from knowledge import outline
from knowledge.readers.questions import read_questions

Row = list[str]

_YEAR = re.compile(r"\b(?:19|20)\d\d\b(?:[/–-]\d\d\b)?")
_AMOUNT = re.compile(r"[£$€¥] ?\d[\d.,]*|\d+[.,]\d\d ?[£$€]?")
_LONGEST_LABEL = 60


class Spanned(str):
    """A cell that repeats the one on its left, because the two are merged."""


def read_table(grid: Iterable[Sequence[str]], *, bold: Sequence[Sequence[bool]] = ()) -> str:
    """Which cells are `bold` tells whether the first row or the first column holds the names."""
    rows = [row for row in map(stripped, grid) if any(row)]
    if not rows:
        return ""
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    used = [i for i in range(width) if any(row[i] and not isinstance(row[i], Spanned) for row in rows)]
    rows = [[row[i] for i in used] for row in rows]
    if _is_numbered_list(rows):
        return "\n".join(f"{number.rstrip('.)')}. {outline.one_line(text)}" for number, text in rows)
    above = []
    while rows and filled(rows[0]) == 1 and (rows[0][0] or len(used) > 2):
        above.append(words(rows.pop(0)))
    if len(rows) < 2:
        return outline.join([*above, *map(_labelled, rows)])
    header, body = _header(rows)
    body = [row for row in body if row not in (header, rows[0])]
    if pairs := read_questions(header, body):
        return outline.join([*above, pairs])
    headed = len(bold) > 1 and not above and all(bold[0]) and not all(bold[-1])
    labelled = bool(bold) and all(list(row) == [True, False] for row in bold)
    if labelled or (not headed and _is_headless(header, body)):
        return outline.join([*above, "\n".join(map(_labelled, rows))])
    body, notes = _without_banners(body)
    return outline.join([*above, outline.table([header, *body]), *notes])


def _is_numbered_list(rows: list[Row]) -> bool:
    return len(rows) > 1 and all(
        len(row) == 2 and row[0].rstrip(".)") == str(number) and row[1][:1].isalpha()
        for number, row in enumerate(rows, 1)
    )


def _header(rows: list[Row]) -> tuple[Row, list[Row]]:
    """A header in two tiers, "Price" above "UK" and "EU", becomes "Price UK" and "Price EU"."""
    upper, lower = rows[:2]
    if len(rows) < 3 or not is_upper_tier(upper, lower):
        return upper, rows[1:]
    names, group = [], ""
    for above, below in zip(upper, lower, strict=True):
        group = above or group
        names.append(above if below in ("", above) else f"{group} {below}")
    return [lower[0] or names[0], *names[1:]], rows[2:]


def is_upper_tier(upper: Row, lower: Row | None) -> bool:
    columns = [column for column in zip_longest(upper, lower or [], fillvalue="") if any(column)]
    if not lower or filled(lower) < 2 or any(map(_AMOUNT.fullmatch, lower)):
        return False
    if columns[0][1] not in ("", columns[0][0]):  # Both tiers name the first column, or the second is data.
        names = [cell for cell in lower if cell]
        grouped = any(isinstance(cell, Spanned) for cell in upper) or len(set(names)) < len(names) - 1
        if not grouped or filled(upper) < 2 or re.search(r"\d", "".join(names)):
            return False
    return any(below and (isinstance(above, Spanned) or not above) for above, below in columns[1:]) and any(
        above and below for above, below in columns[1:]
    )


def _is_headless(header: Row, body: list[Row]) -> bool:
    """Whether the first row is like the others: "Monday | 9am to 5pm"."""
    if len(header) > 2:
        return any(_AMOUNT.fullmatch(cell) for cell in header[1:])
    return all(row[0].endswith(":") for row in [header, *body]) or bool(
        header[0] and re.search(r"\d|@", _YEAR.sub("", header[1])) and not re.search(r"\(|\bper\b", header[1])
    )


def _without_banners(body: list[Row]) -> tuple[list[Row], list[str]]:
    """A cell across the whole table is a note, or the name of the rows below it."""
    rows, notes, group = [], [], ""
    for place, row in enumerate(body, 1):
        if not _is_banner(row):
            rows.append([f"{row[0]} ({group})", *row[1:]] if group and row[0] else row)
        elif place == len(body) or _is_banner(body[place]) or not body[place][0] or is_sentence(words(row)):
            notes.append(words(row))
        else:
            group = words(row).rstrip(":")
    return rows, notes


def _is_banner(row: Row) -> bool:
    return filled(row) < 2 and any(isinstance(cell, Spanned) for cell in row)


def _labelled(row: Row) -> str:
    cells = [outline.one_line(cell) for cell in row if cell and not isinstance(cell, Spanned)]
    label, *values = cells or [""]
    if label.endswith((".", "!", "?")):
        return " ".join([label, *values])
    return f"{label.rstrip(':')}: {', '.join(values)}" if values else label


def stripped(row: Sequence[str]) -> Row:
    return [cell if isinstance(cell, Spanned) else cell.strip() for cell in row]


def words(row: Row) -> str:
    return outline.one_line(" ".join(cell for cell in row if not isinstance(cell, Spanned)))


def filled(row: Row) -> int:
    return sum(bool(cell) and not isinstance(cell, Spanned) for cell in row)


def is_sentence(text: str) -> bool:
    return len(text) > _LONGEST_LABEL or text.endswith((".", "!")) or text.startswith("*")
