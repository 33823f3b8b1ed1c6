"""CSV and TSV. `read_rows` takes the cells of any sheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from connect_site.errors import Refused
from knowledge import outline

_DELIMITERS = "\t;,|"
_SAMPLE = 32_768
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.I)
_QUESTION = re.compile(r"q|faqs?|(?:\w+ )?questions?")
_ANSWER = re.compile(r"a|(?:\w+ )?(?:answers?|reply|response)")


def read_delimited(text: str) -> str:
    hint = _EXCEL_HINT.match(text)
    text = text[hint.end() :] if hint else text
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda candidate: _fit(text[:_SAMPLE], candidate))
    lines = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = list(lines)
    except csv.Error:
        raise Refused(f"line {lines.line_num} has a very long cell. Is a closing quote missing?") from None
    if text.count('"') % 2 and any(delimiter in cell and "\n" in cell for row in rows for cell in row):
        raise Refused("a quoted cell is never closed, so the rows run together. Add the closing quote.")
    return read_rows(rows)


def read_rows(sheet: Iterable[Sequence[str]]) -> str:
    rows = {number: [cell.strip() for cell in row] for number, row in enumerate(sheet, 1)}
    rows = {number: row for number, row in rows.items() if any(row) and not row[0].startswith("```")}
    if not rows:
        return ""
    widths = sorted(map(_filled, rows.values()))
    # A title or an export date above the header fills fewer cells than the rows do.
    usual = widths[len(widths) // 2]
    if widths[-1] == 1:
        return outline.join(outline.one_line("".join(row)) for row in rows.values())
    top = next(number for number, row in rows.items() if _filled(row) >= max(2, usual * 0.7))
    header = rows[top]
    body = {number: row for number, row in rows.items() if number > top and row != header}
    for number, row in body.items():
        if any(row[len(header) :]):
            raise Refused(f"row {number} has more cells than the header. Put quotes round text with commas.")
    if not body:
        raise Refused("it has a header but no rows.")
    title = " ".join(next(iter(rows.values()))) if top > min(rows) else ""
    notes = [outline.one_line(" ".join(row)) for number, row in rows.items() if min(rows) < number < top]
    padded = [row + [""] * (len(header) - len(row)) for row in body.values()]
    return outline.join([outline.heading(title, 1), *notes, *_content(header, padded)])


def _content(header: list[str], rows: list[list[str]]) -> Iterator[str]:
    names = [outline.one_line(name.lower().replace("_", " ")).rstrip(":") for name in header]
    question = next((i for i, name in enumerate(names) if _QUESTION.fullmatch(name)), None)
    answer = next((i for i, name in enumerate(names) if _ANSWER.fullmatch(name)), None)
    if question is None and len(header) == 2 and all(row[0].endswith("?") for row in rows):
        question, answer = 0, 1
        rows = [header, *rows] if header[0].endswith("?") else rows
    if question is None or answer is None:
        used = [i for i in range(len(header)) if any(row[i] for row in rows)]
        yield outline.table([row[i] for i in used] for row in [header, *rows])
        return
    topic = next(
        (i for i, name in enumerate(names) if name in ("topic", "category", "section", "product")), None
    )
    current = ""
    for row in rows:
        if topic is not None and row[topic] not in ("", current):
            current = row[topic]
            yield outline.heading(current, 2)
        if row[question] and row[answer]:
            yield outline.pair(row[question], row[answer])


def _fit(sample: str, delimiter: str) -> tuple[int, int]:
    """How many rows this delimiter cuts to one width, and that width."""
    rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _filled(row: Sequence[str]) -> int:
    return sum(map(bool, row))
