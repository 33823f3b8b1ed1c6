"""Paragraphs, cut wherever the next sentence can stand without the one before."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from connect_site.language.sentences import sentence_spans, split_sentences
from knowledge.derivation.statement import Shape, Statement
from knowledge.outline import Kind, Line

LONGEST_STATEMENT = 600  # The encoders read about this much well.
LONGEST_WHOLE = 1100  # Steps and answers stay whole for as long as a reply can hold them.

LEANS_ON_QUESTION = re.compile(
    r"(?:yes|no|not|only|sure|of course|absolutely|certainly|never|always|usually|sometimes|"
    r"about|within|up to|it|they|that|this|we (?:do|can|don't|can't|cannot|do not)[.,]|you can[.,])(?!\w)",
    re.I,
)
_LEANS_BACK = re.compile(
    r"(?:it|its|they|their|them|this|that|these|those|both|either|neither|such|then|also|but|and|or|so|yes|"
    r"however|otherwise|instead|alternatively|except|unless|there is no exception|if (?:so|not|it|they)|"
    r"after (?:that|this|which)|in (?:that|this|which) case|the (?:same|rest|latter|former|only exception)|"
    r"for (?:example|instance)|doing so|anything (?:else|\w+ (?:later|earlier))|later|longer|other|"
    r"note|please note|\w+ (?:it|them|both|these|those|this))\b",
    re.I,
)
_EXCEPTS = re.compile(r"\b(?:exceptions?|excluded|exempt|do(?:es)? not (?:apply|cover)|instead)\b", re.I)


def paragraph(lines: Sequence[Line]) -> Iterator[list[Statement]]:
    """A line of full sentences is a passage. So is a run of short lines, such as opening hours."""
    passage: list[Statement] = []
    for line in lines:
        if passage and passage[-1].text.endswith((".", "!")) and not _LEANS_BACK.match(line.text):
            yield _stating(passage)
            passage = []
        add_sentences(passage, line)
    yield _stating(passage)


def _stating(passage: list[Statement]) -> list[Statement]:
    """A question that nothing answers states nothing, yet would fit the same question best of all."""
    return [s for s in passage if not all(sentence.endswith("?") for sentence in split_sentences(s.text))]


def add_sentences(passage: list[Statement], line: Line) -> None:
    for start, end in _spans(line.text):
        sentence = Statement(line.text[start:end], line.start + start, line.start + end)
        if passage and _belongs(passage[-1].text, sentence.text):
            text = passage[-1].text + (" " if start else "\n") + sentence.text
            passage[-1] = replace(passage[-1], text=text, end=sentence.end)
        elif any(map(str.isalnum, sentence.text)):
            passage.append(sentence)


def answered(lines: Sequence[Line]) -> list[Statement]:
    """A question with its answer. Each part of a very long answer repeats the question."""
    question, *answer = lines
    return [replace(part, shape=Shape.PAIR) for part in whole(answer, question)]


def whole(lines: Sequence[Line], lead_in: Line | None) -> list[Statement]:
    parts: list[Statement] = []
    opening = f"{lead_in.text}\n" if lead_in else ""
    for line in lines:
        spans = _spans(line.text) if len(line.text) > LONGEST_WHOLE else [(0, len(line.text))]
        for start, end in spans:
            text = ("- " if line.kind is Kind.ITEM and not start else "") + line.text[start:end]
            if parts and len(parts[-1].text) + len(text) < LONGEST_WHOLE:
                text = parts[-1].text + (" " if start else "\n") + text
                parts[-1] = replace(parts[-1], text=text, end=line.start + end)
            else:
                first = lead_in.start if lead_in and not parts else line.start + start
                parts.append(Statement(opening + text, first, line.start + end, Shape.LIST))
    return parts


def take_lead_in(lines: list[Line]) -> tuple[list[Line], Line | None]:
    """Parts the words that introduce a list from the prose before them."""
    *before, last = lines
    start, _ = list(sentence_spans(last.text))[-1]
    if last.text.endswith((".", "!")) or len(last.text) - start > LONGEST_STATEMENT / 2:
        return lines, None
    if start:
        before.append(replace(last, text=last.text[:start].rstrip()))
    return before, replace(last, text=last.text[start:], start=last.start + start)


def _belongs(statement: str, sentence: str) -> bool:
    if len(statement) + len(sentence) > LONGEST_STATEMENT:
        return False
    if statement.endswith((":", "?")) or len(statement.split()) == 1:
        return True
    return bool(_LEANS_BACK.match(sentence) or _EXCEPTS.search(sentence))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Sentences. Text with no full stops, such as a log, is cut between words."""
    for start, end in sentence_spans(text):
        while end - start > LONGEST_WHOLE:
            space = text.rfind(" ", start + 1, start + LONGEST_STATEMENT)
            cut = space if space > 0 else start + LONGEST_STATEMENT
            yield start, cut
            start = cut + (space > 0)
        yield start, end
