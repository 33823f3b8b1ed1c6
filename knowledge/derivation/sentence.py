"""The sentences of some lines, each with its place and the kind of break before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from connect_site.language.sentences import sentence_spans
from knowledge.derivation import cues
from knowledge.outline import Line

LONGEST_STATEMENT = 600  # The encoders read about this much well.
LONGEST_WHOLE = 1100  # Steps and answers stay whole for as long as a reply can hold them.


class Break(Enum):
    SPACE = auto()
    LINE = auto()
    PARAGRAPH = auto()


@dataclass(frozen=True)
class Sentence:
    text: str
    start: int
    end: int
    follows: Break


def sentences(lines: Sequence[Line]) -> Iterator[Sentence]:
    """A label such as "Note:" is part of the sentence that it labels."""
    label = None
    for sentence in _split(lines):
        if label:
            text = f"{label.text.rstrip(':')}: {sentence.text}"
            yield replace(label, text=text, end=sentence.end)
            label = None
        elif cues.is_label(sentence.text):
            label = sentence
        else:
            yield sentence


def spans(text: str) -> Iterator[tuple[int, int]]:
    """Sentences. Text with no full stops, such as a log, is cut between words."""
    for start, end in sentence_spans(text):
        while end - start > LONGEST_WHOLE:
            space = text.rfind(" ", start + 1, start + LONGEST_STATEMENT)
            cut = space if space > 0 else start + LONGEST_STATEMENT
            yield start, cut
            start = cut + (space > 0)
        yield start, end


def _split(lines: Sequence[Line]) -> Iterator[Sentence]:
    previous_end = 0
    for line in lines:
        follows = Break.LINE if line.start - previous_end <= len("\n") else Break.PARAGRAPH
        for start, end in spans(line.text):
            if any(map(str.isalnum, line.text[start:end])):
                yield Sentence(line.text[start:end], line.start + start, line.start + end, follows)
                follows = Break.SPACE
        previous_end = line.end
