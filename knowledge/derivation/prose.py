"""Paragraphs, cut wherever the next sentence can stand without the one before."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from connect_site.language.sentences import sentence_spans, split_sentences
from knowledge.derivation import cues
from knowledge.derivation.procedures import procedures
from knowledge.derivation.sentence import LONGEST_STATEMENT, LONGEST_WHOLE, Break, Sentence, sentences, spans
from knowledge.derivation.statement import Shape, Statement
from knowledge.outline import Kind, Line

_LONGEST_LEAD_IN = 300
_POINTS_AHEAD = re.compile(
    r"\b(?:the following|as follows|(?:these|the) steps|(?:listed|shown) below)\b", re.I
)


def told(lines: Sequence[Line]) -> Iterator[list[Statement]]:
    """The passages of a run of prose, in which steps may be written as sentences."""
    found = list(sentences(lines))
    done = 0
    for start, end, lead_in in procedures(found):
        yield from _paragraphs(found[done:start])
        yield _steps(found[start + bool(lead_in and lead_in is found[start]) : end], lead_in)
        done = end
    yield from _paragraphs(found[done:])


def answered(lines: Sequence[Line]) -> list[Statement]:
    """A question with its answer. Each part of a very long answer repeats the question."""
    question, *answer = lines
    return [replace(part, shape=Shape.PAIR) for part in whole(answer, question)]


def whole(lines: Sequence[Line], lead_in: Line | None) -> list[Statement]:
    parts: list[Statement] = []
    if lead_in and len(lead_in.text) > LONGEST_STATEMENT:
        lines, lead_in = [lead_in, *lines], None
    opening = f"{lead_in.text}\n" if lead_in else ""
    for line in lines:
        for start, end in spans(line.text) if len(line.text) > LONGEST_WHOLE else [(0, len(line.text))]:
            text = ("- " if line.kind is Kind.ITEM and not start else "") + line.text[start:end]
            if parts and len(parts[-1].text) + len(text) < LONGEST_WHOLE:
                text = parts[-1].text + (" " if start else "\n") + text
                parts[-1] = replace(parts[-1], text=text, end=line.start + end)
            else:
                first = lead_in.start if lead_in and not parts else line.start + start
                # Without the word, the rest of a list would pass for all of it.
                again = opening.replace(":\n", " (continued):\n") if parts else opening
                parts.append(Statement(again + text, first, line.start + end, Shape.LIST))
    return parts


def take_lead_in(lines: list[Line]) -> tuple[list[Line], Line | None]:
    """Parts the words that introduce a list or a table from the prose before them."""
    *before, last = lines
    starts = [start for start, _ in sentence_spans(last.text)]
    start = starts.pop()
    closed = last.text.endswith((".", "!")) and not _POINTS_AHEAD.search(last.text, start)
    if closed or len(last.text) - start > _LONGEST_LEAD_IN:
        return lines, None
    if starts and cues.leans_hard(last.text[start:]) and len(last.text) - starts[-1] <= _LONGEST_LEAD_IN:
        start = starts.pop()
    if start:
        before.append(replace(last, text=last.text[:start].rstrip()))
    return before, replace(last, text=last.text[start:], start=last.start + start)


def _steps(steps: Sequence[Sentence], lead_in: Sentence | None) -> list[Statement]:
    lines = [Line(Kind.STEP, step.text, step.start) for step in steps]
    parts = whole(lines, Line(Kind.PROSE, lead_in.text, lead_in.start) if lead_in else None)
    if lead_in and lead_in.end < steps[0].start - len("\n\n"):  # Its place is with the first set of steps.
        parts[0] = replace(parts[0], start=steps[0].start)
    return parts


def _paragraphs(found: Sequence[Sentence]) -> Iterator[list[Statement]]:
    """A line of full sentences is a passage. So is a run of short lines, such as opening hours."""
    passage: list[Statement] = []
    promised = False  # Whether this line is what a lead-in announced.
    for sentence in found:
        last = passage[-1].text if passage else ""
        ended = last.endswith((".", "!")) or sentence.follows is Break.PARAGRAPH
        if sentence.follows is not Break.SPACE:
            promised = last.endswith(":") or (promised and not ended)
        if passage and _belongs(last, sentence, promised=promised):
            text = last + (" " if sentence.follows is Break.SPACE else "\n") + sentence.text
            passage[-1] = replace(passage[-1], text=text, end=sentence.end)
            continue
        if sentence.follows is not Break.SPACE and ended:
            yield _stating(passage)
            passage = []
        promised = False
        passage.append(Statement(sentence.text, sentence.start, sentence.end))
    yield _stating(passage)


def _belongs(statement: str, sentence: Sentence, *, promised: bool) -> bool:
    length = len(statement) + len(sentence.text)
    if length > LONGEST_WHOLE:
        return False
    if statement.endswith(":") or cues.leans_hard(sentence.text):
        return True
    if sentence.follows is Break.PARAGRAPH:
        return False
    if promised and not sentence.text.endswith(":"):
        return True
    if length > LONGEST_STATEMENT:
        return False
    return statement.endswith("?") or len(statement.split()) == 1 or cues.leans(sentence.text)


def _stating(passage: list[Statement]) -> list[Statement]:
    """A question that nothing answers states nothing, yet would fit the same question best of all."""
    return [s for s in passage if not all(map(_leaves_open, split_sentences(s.text)))]


def _leaves_open(sentence: str) -> bool:
    promises = sentence.endswith(":") and not re.search(r"\d", sentence)
    return promises or sentence.endswith("?") or cues.only_points_ahead(sentence)
