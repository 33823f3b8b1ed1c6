"""What a sentence is made of: its figures, content words, names and clauses."""

import re
from dataclasses import dataclass
from functools import cached_property

from connect_site.language.figures import Figure, figures
from connect_site.language.terms import STOP_WORDS, stem, words

LIST_MARKER = re.compile(r"^\s*(?:[-*•–·>]\s|#{1,6}\s|\(?\d{1,2}[.)]\s+(?=\S)|step \d{1,2}[:.)]\s)", re.I)

# Words that an honest paraphrase adds freely, since they carry no fact of their own.
_LIGHT = """
    able above across actually additionally afraid along already another anyone around ask available away
    back become begin below best bring called certain come currently different done during either enough
    ensure etc even ever every example feel find follow furthermore get give given go goes going gone got
    happy help however include instead involve keep kept kind know known last like likely long longer look
    made make many matter mean moreover need needed next note offer often okay overall part per place plus
    possible provide put quite rather really recommend remember require right said say see set several
    simply since sort start still suggest sure take taken tell therefore thing took try type typically
    unable under unfortunately use usually various via want way welcome well whatever whenever whichever
    wish within without
"""
LIGHT = frozenset(stem(word) for word in _LIGHT.split())

_CLAUSE_BREAK = re.compile(
    r"[;:]\s|\s[-–—]\s|—|,?\s(?:but|whereas|although|so(?! that| long))\s|,\s(?:and|while|then)\s"
)
_PHRASE_BREAK = re.compile(
    r"[,;:()—]|\s(?:[-–]|and|or|but|plus|with|so|because|which|as well as|including)\s"
)
_MID_SENTENCE = re.compile(r"[\w,#] [(\"“]?$")
_INNER_CAPITAL = re.compile(r"[A-Z][a-z]+[A-Z]")
_CAPITALISED = re.compile(r"(?<![\w'’])[A-Z][^\W\d_]*+")


@dataclass(frozen=True)
class Wording:
    text: str

    @cached_property
    def figures(self) -> list[Figure]:
        return figures(self.text)

    @cached_property
    def implied_figures(self) -> list[Figure]:
        return figures(self.text, implied=True)

    @cached_property
    def prose(self) -> str:
        """The text with its figures blanked out, and everything else where it was."""
        letters = list(self.text)
        for figure in self.figures:
            letters[figure.start : figure.end] = "#" * len(figure.text)
        return "".join(letters)

    @cached_property
    def words(self) -> list[str]:
        return content(self.prose)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(stem(word) for word in self.words)

    @cached_property
    def every_stem(self) -> frozenset[str]:
        return frozenset(stem(word) for word in words(self.text))

    @cached_property
    def names(self) -> list[str]:
        """Capitalised words, except where any word would be."""
        return [
            match[0]
            for match in _CAPITALISED.finditer(self.prose)
            if (
                _MID_SENTENCE.search(self.prose[max(0, match.start() - 3) : match.start()])
                or _INNER_CAPITAL.match(match[0])
            )
            and match[0] != "I"
            and (len(match[0]) == 1 or match[0].lower() not in STOP_WORDS)
        ]

    @cached_property
    def clauses(self) -> list["Wording"]:
        return self.split(_CLAUSE_BREAK)

    @cached_property
    def phrases(self) -> list["Wording"]:
        return self.split(_PHRASE_BREAK)

    def split(self, breaks: re.Pattern[str]) -> list["Wording"]:
        """The parts between the breaks, which never fall inside a figure."""
        edges = [0, *(edge for match in breaks.finditer(self.prose) for edge in match.span()), len(self.text)]
        parts = (self.text[start:end].strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
        return [Wording(part) for part in parts if part] or [self]


def content(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS and stem(word) not in LIGHT]


def plain(text: str) -> str:
    """Without list marker, emphasis, curly quotes or doubled spaces."""
    text = LIST_MARKER.sub("", text.replace("**", "").replace("`", ""))
    return " ".join(text.translate(str.maketrans("’‘“”", "''\"\"")).split())
