"""The evidence as single statements, each with the context that it needs to be read alone."""

import math
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from autonomy.tracing.quotations import bare, quotable
from autonomy.tracing.wording import LIST_MARKER, Wording, plain
from connect_site.language.sentences import split_sentences
from connect_site.language.terms import words

_LEANS_BACK = re.compile(
    r"(?:it|its|they|their|this|these|that|those|both|each|yes|no|otherwise|then)\b", re.I
)
NARROWEST_WRAP = 40  # A shorter line ended because its writer meant it to.
MOST_WRAPS = 8
# Text copied from a page or a PDF often loses the space between two sentences.
_RUN_TOGETHER = re.compile(r"(?<!\S)\(?[A-Za-z][a-z]{2,}+\)?[.!?](?=[A-Z][a-z]*+[ ,])")
_IN_TURN = re.compile(r"\s(?:after|before|until|while)\s(?!#)")
_TABLE_RULE = re.compile(r"[-|: ]+")


@dataclass(frozen=True)
class Statement:
    passage: int
    position: int
    said: Wording
    trail: tuple[str, ...] = ()  # The headings above it, the outermost first.
    lead: str = ""  # The line that opens its list, or the sentence that its "it" points back to.
    printed: str = ""  # With the sentences that were run together with it.

    @cached_property
    def heading(self) -> str:
        return ", ".join(self.trail)

    @property
    def section(self) -> str | int:
        return self.heading or self.passage

    @cached_property
    def in_context(self) -> Wording:
        return Wording(
            " ".join(filter(None, (self.heading and f"{self.heading}:", self.lead, self.said.text)))
        )


class Evidence:
    def __init__(self, passages: Sequence[str]) -> None:
        self.statements = [each for index, text in enumerate(passages) for each in _statements(index, text)]

    def quoted_by(self, sentence: str) -> tuple[int, ...]:
        """The passages of which this is a whole sentence."""
        return tuple(dict.fromkeys(each.passage for each in self._by_text.get(bare(sentence), ())))

    def quoted_across(self, lines: Sequence[str]) -> dict[int, tuple[int, ...]]:
        """The lines that are a quotation only with those around them, by position.

        These are the parts of a wrapped sentence, and a heading above its own text: "Free delivery" alone
        is a claim.
        """
        found: dict[int, tuple[int, ...]] = {}
        for first, line in enumerate(lines[:-1]):
            for below in self._by_text.get(bare(lines[first + 1]), ()):
                if bare(line) and f", {bare(below.heading)}".endswith(f", {bare(line)}"):
                    found[first] = (below.passage,)
            for end in range(first + 2, min(first + MOST_WRAPS, len(lines)) + 1):
                if passages := self.quoted_by(" ".join(lines[first:end])):
                    found |= dict.fromkeys(range(first, end), passages)
        return found

    def has_trail(self, sentence: str) -> bool:
        """Whether this is only the headings above some statement, as in "Delivery > Ireland"."""
        return " > " in sentence and words(sentence) in (words(each.heading) for each in self.statements)

    def nearest(self, claim: Wording) -> list[Statement]:
        """The statements that share something with the claim, the closest first."""
        wanted = marks(claim)

        def closeness(statement: Statement) -> tuple[float, int]:
            own, context = wanted & marks(statement.said), wanted & marks(statement.in_context)
            return self._weight(own) + 3 * self._weight(context), -len(statement.said.terms)

        related = (statement for statement in self.statements if wanted & marks(statement.in_context))
        return sorted(related, key=closeness, reverse=True)

    def relevant(self, claim: Wording) -> list[Statement]:
        """The statements of each section that is the nearest to the claim or to one of its phrases.

        The entailment model believes a sentence stitched from the words of unrelated ones, such as
        "Refunds go to the shop", so no section is shown to it for the sake of one word in a phrase.
        """
        nearest = self.nearest(claim)
        sections = {statement.section for statement in nearest[:1]}
        phrases = [part for phrase in claim.phrases for part in phrase.split(_IN_TURN)]
        for phrase in phrases if nearest else ():
            fit = {s: (len(marks(phrase) & marks(s.in_context)), s.section in sections) for s in nearest}
            sections.add(max(fit, key=fit.__getitem__).section)
        return [s for s in dict.fromkeys([*nearest, *self.statements]) if s.section in sections]

    def cover(self, claim: Wording, at_most: int) -> list[Statement]:
        """The few statements that between them hold most of the claim, the main one first."""
        candidates = self.relevant(claim)
        chosen, left = candidates[:1], marks(claim)
        while chosen and len(chosen) < at_most:
            left -= marks(chosen[-1].in_context)
            gains = {
                s: (self._weight(left & marks(s.in_context)), s.passage == chosen[0].passage)
                for s in candidates
            }
            best = max(gains, key=gains.__getitem__)
            if not gains[best][0]:
                break
            chosen.append(best)
        return chosen

    def beside(self, statement: Statement) -> list[Statement]:
        """The statement with its neighbours in its passage."""
        return [
            other
            for other in self.statements
            if other.passage == statement.passage and abs(other.position - statement.position) <= 1
        ]

    def _weight(self, shared: set[Hashable]) -> float:
        return math.fsum(1 + 1 / self._spread[mark] for mark in shared)

    @cached_property
    def _by_text(self) -> dict[str, list[Statement]]:
        found: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for form in quotable(statement.said.text) | quotable(statement.printed) - {""}:
                found.setdefault(form, []).append(statement)
        return found

    @cached_property
    def _spread(self) -> Counter[Hashable]:
        return Counter(mark for statement in self.statements for mark in marks(statement.in_context))


def marks(wording: Wording) -> set[Hashable]:
    return {*wording.terms, *(figure.measure for figure in wording.figures)}


def premise(statements: Sequence[Statement]) -> str:
    """The statements as one text, in their own order, with nothing said twice."""
    parts = []
    for each in sorted(statements, key=lambda each: (each.passage, each.position)):
        parts += [each.heading, each.lead, each.said.text]
    return " ".join(part if part[-1] in ".!?:" else f"{part}." for part in dict.fromkeys(parts) if part)


def _statements(index: int, passage: str) -> Iterator[Statement]:
    lines = _lines(passage)
    trail = tuple(plain(lines.pop(0)).split(" > ")) if len(lines) > 1 and _is_heading(lines[0]) else ()
    position, opener, previous = 0, "", ""
    for line in lines:
        if not LIST_MARKER.match(line):
            opener = ""
        for sentence, printed in _sentences(line):
            leans = _LEANS_BACK.match(sentence) or previous.endswith("?")
            lead = opener or (previous if leans else "")
            yield Statement(index, position, Wording(sentence), trail, lead, printed)
            position, previous = position + 1, sentence
        if previous.endswith(":") and not opener:
            opener = previous


def _sentences(line: str) -> Iterator[tuple[str, str]]:
    for printed in split_sentences(line):
        for part in filter(None, map(plain, _RUN_TOGETHER.sub(r"\g<0>\n", printed).split("\n"))):
            yield part, printed


def _lines(passage: str) -> list[str]:
    """Lines with wrapped ones joined, and table rows spelt out under their columns' names."""
    lines: list[str] = []
    columns: list[str] = []
    for line in filter(None, map(str.strip, passage.splitlines())):
        if line.startswith("|"):
            cells = [cell.strip() for cell in line.strip("|").split("|")]
            if not columns:
                columns = cells
                lines.append(line)
            elif not _TABLE_RULE.fullmatch(line):
                lines.append(
                    ", ".join(f"{name} is {cell}" for name, cell in zip(columns, cells, strict=False))
                )
            continue
        columns = []
        if lines and line[0].islower() and _runs_on(lines[-1]):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return lines


def _runs_on(line: str) -> bool:
    return len(line) >= NARROWEST_WRAP and line[-1] not in ".!?:" and " > " not in line


def _is_heading(line: str) -> bool:
    if " > " in line or line.startswith("#"):
        return True
    return len(line) < 100 and not (line[-1] in ".!" or ":" in line or "|" in line or LIST_MARKER.match(line))
