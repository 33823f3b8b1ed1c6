"""Table rows as sentences that name their columns."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from connect_site.language.figures import amounts
from knowledge import outline
from knowledge.derivation.statement import Shape, Statement
from knowledge.outline import Line

# A first column with one of these names needs no introduction: "For Oak desk", not "For product Oak desk".
_PLAIN_SUBJECTS = {"", "material", "service", "title", "country", "region", "destination", "day",
                   "type", "option", "method", "feature", "area"}  # fmt: skip
_NAME_COLUMNS = {"name", "product", "product name", "item", "model"}
_REMARKS = {"", "note", "notes", "comment", "comments", "description", "details", "remarks", "value"}
_UNIT = re.compile(r"(.{1,80}?) ?[(\[]([^\s()\[\]]{1,12}(?: days)?)[)\]]")
_BARE_FIGURE = re.compile(r"\d[\d.,]*+(?: ?(?:-|–|to|x) ?\d[\d.,]*+)*+")
_PARTICIPLE = re.compile(r"\w+(?:ed|able|est|ood|ade|eal) (?:for|in|with|from|by|on|to)")
_NO_VALUE = re.compile(r"[-–—]?|nan|null|#[a-z/0]+[!?]|#n/a", re.I)  # With a spreadsheet's errors.
_MOST_CLAUSES = 2


def tabled(lines: Sequence[Line]) -> Iterator[list[Statement]]:
    names = [_column_name(cell) for cell in outline.cells(lines[0].text)]
    rows = [outline.cells(line.text) for line in lines[1:]]
    if not rows:
        yield [Statement(", ".join(outline.cells(lines[0].text)), lines[0].start, lines[0].end)]
    if len(rows) > 1 and _is_units(rows[0]):
        units = rows.pop(0) + [""] * len(names)
        names = [_add_unit(name, unit) for name, unit in zip(names, units, strict=False)]
    _put_names_first(names, rows)
    for above, row in pairwise(rows):
        row[0] = row[0] or above[0]  # A merged cell is saved only in its first row.
    keys = _key_columns(rows)
    for line, row in zip(lines[len(lines) - len(rows) :], rows, strict=True):
        cells = [_with_unit(name, value) for name, value in zip(names + [""] * len(row), row, strict=False)]
        sentences = _sentences(cells[:keys], cells[keys:])
        yield [Statement(text, line.start, line.end, Shape.ROW) for text in sentences]


def _is_units(row: Sequence[str]) -> bool:
    return not row[0] and any(row) and all(len(cell) <= 6 and not re.search(r"\d", cell) for cell in row)


def _add_unit(name: str, unit: str) -> str:
    return f"{name} ({unit.strip('()[]')})" if unit and not _UNIT.fullmatch(name) else name


def _put_names_first(names: list[str], rows: Sequence[list[str]]) -> None:
    """Exports often open with an id or a category, but a row is about what its name column says."""
    place = next((place for place, name in enumerate(names) if name in _NAME_COLUMNS), 0)
    if all(len(row) > place for row in rows):
        for row in (names, *rows):
            row.insert(0, row.pop(place))


def _key_columns(rows: Sequence[Sequence[str]]) -> int:
    """How many columns it takes to tell the rows apart."""
    width = min(map(len, rows), default=0)
    unique = (keys for keys in range(1, min(width, 4)) if len({tuple(r[:keys]) for r in rows}) == len(rows))
    return next(unique, 1)


def _sentences(keys: list[tuple[str, str]], cells: list[tuple[str, str]]) -> Iterator[str]:
    (name, value), *others = keys
    subject = value if name in _PLAIN_SUBJECTS | _NAME_COLUMNS or name in value.lower() else f"{name} {value}"
    if others:
        subject += " with " + " and ".join(f"{name} {value}".strip() for name, value in others)
    cells = [(name, value) for name, value in cells if not _NO_VALUE.fullmatch(value)]
    if not cells:
        yield _closed(subject)
    clauses = []
    for name, value in cells:
        if name in _REMARKS:
            yield _closed(f"{subject}: {value}")
        elif _PARTICIPLE.fullmatch(name):
            yield _closed(f"{subject} is {name}: {value}")
        elif name.endswith("?") or value.lower() in ("yes", "no", "y", "n", "true", "false"):
            yield _closed(f"For {subject}, {name.rstrip('?')}: {value}")
        # An amount stands apart, so that a reply can give the rest of the row without it.
        elif len(cells) > _MOST_CLAUSES or amounts(value):
            yield _closed(f"For {subject}, {_clause(name, value)}")
        else:
            clauses.append(_clause(name, value))
    if clauses:
        yield _closed(f"For {subject}, {' and '.join(clauses)}")


def _clause(name: str, value: str) -> str:
    plural = re.search(r"[^sui]s$", re.split(r" (?:of|per|for|in|to) | \(", name)[0])
    return f"the {name} {'are' if plural else 'is'} {value}"


def _column_name(cell: str) -> str:
    name = outline.one_line(cell.replace("_", " ")).rstrip(":")
    unit = _UNIT.fullmatch(name)
    label = unit[1] if unit else name
    # "VAT" and "UK" keep their capitals, unless the whole header is in capitals.
    shouted = label.isupper() and len(label) > 3
    lowered = " ".join(
        word if word[1:] != word[1:].lower() and not shouted else word.lower() for word in label.split()
    )
    if not unit:
        return lowered
    return f"{lowered} ({unit[2].lower() if unit[2] in ('CM', 'MM', 'KG', 'KM', 'ML') else unit[2]})"


def _with_unit(name: str, value: str) -> tuple[str, str]:
    unit = _UNIT.fullmatch(name)
    if unit and unit[2].lower() in value.lower() and re.search(r"\d", value):
        return unit[1], value
    if not unit or not _BARE_FIGURE.fullmatch(value):
        return name, value
    if unit[2] in "£$€¥":
        return unit[1], unit[2] + value
    return unit[1], value + ("" if unit[2] == "%" else " ") + unit[2]


def _closed(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")
