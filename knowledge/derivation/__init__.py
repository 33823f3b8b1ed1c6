"""From an outline to statements that make sense alone. No model is asked, so no figure can change."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, groupby

from knowledge.derivation.cues import LEANS_ON_QUESTION, leans_hard
from knowledge.derivation.layout import laid_out
from knowledge.derivation.lists import listed
from knowledge.derivation.prose import answered, take_lead_in, told
from knowledge.derivation.sentence import LONGEST_WHOLE
from knowledge.derivation.statement import Shape, Statement
from knowledge.derivation.tables import tabled
from knowledge.outline import Kind, Line

HEADING_SEPARATOR = " > "


def derive(title: str, text: str) -> list[Statement]:
    statements: list[Statement] = []
    numbers = count(1)
    for path, last_heading, blocks in _sections(title, text):
        for passage in _with_afterthoughts(_passages(_under_question(blocks, last_heading))):
            number = next(numbers)
            for statement in passage:
                heading = HEADING_SEPARATOR.join(dict.fromkeys(filter(None, [*path, statement.heading])))
                statements.append(replace(statement, heading=heading, passage=number))
    return statements


def _sections(title: str, text: str) -> Iterator[tuple[list[str], Line | None, list[list[Line]]]]:
    laid = list(laid_out(text))
    path = {} if _names_one_part(title, [b[0] for b in laid if b[0].kind is Kind.HEADING]) else {0: title}
    heading = None
    blocks: list[list[Line]] = []
    for block in laid:
        if block[0].kind is Kind.HEADING:
            yield list(path.values()), heading, blocks
            heading, blocks = block[0], []
            path = {depth: name for depth, name in path.items() if depth < heading.depth}
            path[heading.depth] = heading.text
        else:
            blocks.append(block)
    yield list(path.values()), heading, blocks


def _names_one_part(title: str, headings: list[Line]) -> bool:
    """A catalogue takes its title from its first product, which must not then head all the others."""
    if len(headings) < 3 or headings[0].text != title or headings[1].depth <= headings[0].depth:
        return False
    return any(later.depth <= headings[0].depth for later in headings[2:])


def _under_question(blocks: list[list[Line]], heading: Line | None) -> list[list[Line]]:
    """A "Yes" or a "No" means nothing without the heading that asked."""
    if heading and heading.text.endswith("?") and blocks and LEANS_ON_QUESTION.match(blocks[0][0].text):
        return [[replace(heading, kind=Kind.QUESTION), *blocks[0]], *blocks[1:]]
    return blocks


def _passages(blocks: list[list[Line]]) -> Iterator[list[Statement]]:
    runs = _runs(blocks)
    lead_in = None
    for run, following in zip(runs, [*runs[1:], []], strict=False):
        kind, introduced, lead_in = run[0].kind, lead_in, None
        if kind is Kind.QUESTION:
            yield answered(run)
        elif kind is Kind.ROW:
            yield from tabled(run, introduced)
        elif kind is Kind.PROSE:
            if following and _may_introduce(run[-1], following[0]):
                run, lead_in = take_lead_in(run)
            yield from told(run)
        else:
            yield from listed(run, introduced)


def _may_introduce(line: Line, following: Line) -> bool:
    return following.kind in (Kind.ITEM, Kind.STEP) or (
        following.kind is Kind.ROW and line.text.endswith(":")
    )


def _with_afterthoughts(passages: Iterator[list[Statement]]) -> list[list[Statement]]:
    """An "Otherwise" or a "However" that follows a list or an answer stays with it."""
    kept: list[list[Statement]] = []
    for passage in filter(None, passages):
        first, last = passage[0], kept[-1][-1] if kept else None
        fits = last and last.shape != Shape.ROW and len(last.text) + len(first.text) < LONGEST_WHOLE
        if last and fits and first.shape == Shape.PROSE and leans_hard(first.text):
            kept[-1][-1] = replace(last, text=f"{last.text}\n{first.text}", end=first.end)
            passage = passage[1:]
        if passage:
            kept.append(passage)
    return kept


def _runs(blocks: list[list[Line]]) -> list[list[Line]]:
    """Lines of one kind that belong together, even where blank lines were put between them."""
    runs: list[list[Line]] = []
    for block in blocks:
        if block[0].kind is Kind.QUESTION:
            runs.append(list(block))
        elif runs and _awaits_answer(runs[-1]) and all(line.kind is not Kind.ROW for line in block):
            runs[-1] += block
        else:
            for kind, lines in groupby(
                block, lambda line: Kind.ITEM if line.kind is Kind.STEP else line.kind
            ):
                run = list(lines)
                if runs and kind is not Kind.ROW and _goes_on(runs[-1], run[0]):
                    runs[-1] += run
                else:
                    runs.append(run)
    return runs


def _awaits_answer(run: list[Line]) -> bool:
    return run[0].kind is Kind.QUESTION and (len(run) == 1 or run[-1].text.endswith(":"))


def _goes_on(run: list[Line], line: Line) -> bool:
    starts_over = line.kind is Kind.STEP and line.text.startswith(("1.", "1)", "Step 1:", "Step 1."))
    return run[0].kind is line.kind and not starts_over
