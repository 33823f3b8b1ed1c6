"""CSV files that a spreadsheet opens as plain text, and that read back exactly."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from connect_site.errors import Refused

_GUARD = "'"
# With the guard itself, so that reading back can always take one off.
_LIKE_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠", _GUARD)


def write_sheet(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(
        [columns, *([_cell(row[name]) for name in columns] for row in rows)]
    )
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after the mark.


def read_sheet(name: str, text: str, columns: Sequence[str]) -> list[dict[str, str]]:
    """Also after a spreadsheet has saved it again, with semicolons or tabs."""
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    try:
        filled = [row for row in csv.reader(io.StringIO(text), delimiter=delimiter) if any(row)]
    except csv.Error as error:
        raise Refused(f"{name} cannot be read: {error}.") from None
    header, *rows = filled or [[]]
    header = [cell.strip().lower() for cell in header]
    if missing := [column for column in columns if column not in header]:
        raise Refused(f"{name} has no column named {missing[0]}.")
    blank = dict.fromkeys(columns, "")
    return [blank | {k: v.removeprefix(_GUARD) for k, v in zip(header, row, strict=False)} for row in rows]


def is_yes(cell: str) -> bool:
    """A typing slip must not make something public that was internal."""
    word = cell.strip().lower()
    if word not in ("yes", "no", "true", "false", ""):
        raise Refused(f"“{cell[:40]}” is neither yes nor no.")
    return word in ("yes", "true")


def _cell(value: object) -> str:
    text = ("yes" if value else "no") if isinstance(value, bool) else "" if value is None else str(value)
    risky = text.lstrip().startswith(_LIKE_A_FORMULA) or text.startswith(("\t", "\r", "\n"))
    return _GUARD + text if risky else text
