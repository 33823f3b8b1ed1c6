import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from connect_site.language.detection import language_of
from memory.models import Memory
from memory.recall import Recalled
from memory.tags import ALLOW, split_tag


@dataclass(frozen=True)
class Directives:
    """Hard constraints. `block`, `review` and `escalate` are the row that demands it."""

    block: Memory | None = None
    review: Memory | None = None
    escalate: Memory | None = None
    never_say: tuple[str, ...] = ()
    max_words: int | None = None
    language: str = ""
    tone: str = ""

    def broken_by(self, text: str) -> str:
        """How a draft breaks a directive, in plain words; empty if it breaks none."""
        for phrase in self.never_say:
            if _says(text, phrase):
                return f"it says “{phrase}” (never-say)"
        if self.max_words and len(text.split()) > self.max_words:
            return f"it has {len(text.split())} words (max-words:{self.max_words})"
        if self.language and language_of(text) != self.language:
            return f"it is not in the required language (language:{self.language})"
        return ""


def directives(recalled: Sequence[Recalled]) -> Directives:
    winners = sorted((one.row for one in recalled), key=lambda row: -row.tier)
    # Winning a key is not enough to lift a restraint: only `allow`, on a narrower row, does that.
    allowed_at = max((row.tier for row in winners if _values([row], ALLOW)), default=0)
    binding = [row for one in recalled for row in (one.row, *one.overrode) if row.tier >= allowed_at]

    def demanding(restraint: str) -> Memory | None:
        return next((row for row in binding if _values([row], restraint)), None)

    return Directives(
        block=demanding("block"),
        review=demanding("review"),
        escalate=demanding("escalate"),
        never_say=tuple(_values(winners, "never-say")),
        max_words=min(map(int, _values(winners, "max-words")), default=None),
        language=next(iter(_values(winners, "language")), "").lower(),
        tone=next(iter(_values(winners, "tone")), "").lower(),
    )


def _values(rows: Sequence[Memory], name: str) -> list[str]:
    return [value for row in rows for tag, value in map(split_tag, row.tags) if tag == name]


def _says(text: str, phrase: str) -> bool:
    def plain(words: str) -> str:
        folded = unicodedata.normalize("NFKC", words).casefold().replace("’", "'")
        return " ".join(re.split(r"[\s\-–]+", folded))

    # Letters of unspaced scripts (Chinese, Japanese) are no word boundary, so only Latin ones count.
    return bool(re.search(rf"(?<![a-zà-ÿ0-9]){re.escape(plain(phrase))}(?![a-zà-ÿ0-9])", plain(text)))
