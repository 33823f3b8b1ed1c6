"""From an outline to statements that make sense alone. No model is asked, so no figure can change."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, groupby

from knowledge import outline
from knowledge.derivation.lists import listed
from knowledge.derivation.prose import LEANS_ON_QUESTION, answered, paragraph, take_lead_in
from knowledge.derivation.statement import Statement
from knowledge.derivation.tables import tabled
from knowledge.outline import Kind, Line

HEADING_SEPARATOR = " > "


def derive(title: str, text: str) -> list[Statement]:
    statements: list[Statement] = []
    numbers = count(1)
    for path, last_heading, blocks in _sections(title, text):
        heading = HEADING_SEPARATOR.join(dict.fromkeys(filter(None, path)))
        for passage in _passages(_under_question(blocks, last_heading)):
            number = next(numbers)
            statements += (replace(statement, heading=heading, passage=number) for statement in passage)
    return statements


def _sections(title: str, text: str) -> Iterator[tuple[list[str], Line | None, list[list[Line]]]]:
    path = {0: title}
    heading = None
    blocks: list[list[Line]] = []
    for block in outline.blocks(text):
        if block[0].kind is Kind.HEADING:
            yield list(path.values()), heading, blocks
            heading, blocks = block[0], []
            path = {depth: name for depth, name in path.items() if depth < heading.depth}
            path[heading.depth] = heading.text
        else:
            blocks.append(block)
    yield list(path.values()), heading, blocks


def _under_question(blocks: list[list[Line]], heading: Line | None) -> list[list[Line]]:
    """A "Yes" or a "No" means nothing without the heading that asked."""
    if heading and heading.text.endswith("?") and blocks and LEANS_ON_QUESTION.match(blocks[0][0].text):
        return [[replace(heading, kind=Kind.QUESTION), *blocks[0]], *blocks[1:]]
    return blocks


def _passages(blocks: list[list[Line]]) -> Iterator[list[Statement]]:
    runs = _runs(blocks)
    lead_in = None
    for run, following in zip(runs, [*runs[1:], []], strict=False):
        kind = run[0].kind
        if kind is Kind.QUESTION:
            yield answered(run)
        elif kind is Kind.ROW:
            yield from tabled(run)
        elif kind is Kind.PROSE:
            if following and following[0].kind in (Kind.ITEM, Kind.STEP):
                run, lead_in = take_lead_in(run)
            yield from paragraph(run)
        else:
            yield from listed(run, lead_in)
            lead_in = None


def _runs(blocks: list[list[Line]]) -> list[list[Line]]:
    """Lines of one kind that belong together, even where blank lines were put between them."""
    runs: list[list[Line]] = []
    for block in blocks:
        if _is_pair(block):
            runs.append([replace(block[0], kind=Kind.QUESTION), *block[1:]])
            continue
        for kind, lines in groupby(block, lambda line: Kind.ITEM if line.kind is Kind.STEP else line.kind):
            run = list(lines)
            if runs and kind is not Kind.ROW and _goes_on(runs[-1], run[0]):
                runs[-1] += run
            else:
                runs.append(run)
    return runs


def _is_pair(block: list[Line]) -> bool:
    questions = [line for line in block if line.text.endswith("?")]
    opens_with_one = block[0].kind is Kind.PROSE and len(block) > 1 and questions == block[:1]
    return block[0].kind is Kind.QUESTION or opens_with_one


def _goes_on(run: list[Line], line: Line) -> bool:
    if run[0].kind is Kind.PROSE:
        return line.kind is Kind.PROSE and run[-1].text.endswith(":")
    return run[0].kind is line.kind and not line.text.startswith(("1.", "1)", "Step 1:", "Step 1."))
