import re
from collections.abc import Iterator

_END = re.compile(r"(?<![.!?])[.!?]++[\"'’”)\]]*+(?=\s++(\S))")
_ALWAYS_CONTINUES = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|approx|vs|incl|excl|e\.g|i\.e|cf)|^\s*\d{1,2})\.$", re.I
)
# These also end sentences, so what follows decides: "No. 5" and "9 a.m. on Monday" go on.
_BEFORE_A_NUMBER = re.compile(r"\b(?:no|ref|tel|ext|fig|min|max|jan|feb|aug|sept?|oct|nov|dec)\.$", re.I)
_BEFORE_LOWER_CASE = re.compile(
    r"(?:\b(?:etc|ltd|inc|co|min|max|oz|lbs?|ft)|(?<![a-z])[a-z]\.[a-z])\.$", re.I
)
_LONGEST_ABBREVIATION = 12


def split_sentences(text: str) -> list[str]:
    """The sentences of a text, in order. A line break always ends one, and nothing but spaces is lost."""
    return [text[start:end] for start, end in sentence_spans(text)]


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends."""
    offset = 0
    for line in text.splitlines(keepends=True):
        start = 0
        for end in (*_ends(line), len(line)):
            piece = line[start:end]
            if sentence := piece.strip():
                first = offset + start + len(piece) - len(piece.lstrip())
                yield first, first + len(sentence)
            start = end
        offset += len(line)


def _ends(line: str) -> Iterator[int]:
    for stop in _END.finditer(line):
        tail, following = line[max(0, stop.end() - _LONGEST_ABBREVIATION) : stop.end()], stop[1]
        if not (
            _ALWAYS_CONTINUES.search(tail)
            or (following.isdigit() and stop.end() > len("No.") and _BEFORE_A_NUMBER.search(tail))
            or (not following.isupper() and _BEFORE_LOWER_CASE.search(tail))
        ):
            yield stop.end()
