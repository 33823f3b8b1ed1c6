"""A sentence's wording apart from its figures, which is what two Facts must share to disagree."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import blake2b

from connect_site.language.figures import Figure, Kind, figures
from connect_site.language.sentences import split_sentences
from connect_site.language.terms import STOP_WORDS, stem, words

# Small words that change a rule: "over 5 kg" and "under 2 kg" do not disagree.
_TELLING = {"not", "no", "cannot", "can't", "don't", "doesn't", "over", "after", "before", "from", "until",
            "up", "more", "most", "other", "only"}  # fmt: skip
_MEASURED = (Kind.NUMBER, Kind.MONEY, Kind.TIME)
_FEWEST_TERMS = 2


@dataclass(frozen=True)
class Claim:
    sentence: str
    fingerprint: int
    terms: frozenset[str]
    figures: tuple[Figure, ...]


def fingerprints(text: str) -> list[int]:
    return [claim.fingerprint for claim in claims(text)]


def claims(text: str) -> Iterator[Claim]:
    for sentence in split_sentences(text):
        # A number with no unit is more often a name ("size 12") than a measure.
        measured = [figure for figure in figures(sentence) if figure.kind in _MEASURED and figure.unit]
        rest = sentence
        for figure in measured:
            rest = rest[: figure.start].ljust(figure.end) + rest[figure.end :]
        terms = frozenset(stem(word) for word in words(rest) if word not in STOP_WORDS or word in _TELLING)
        if measured and len(terms) >= _FEWEST_TERMS:
            digest = blake2b(" ".join(sorted(terms)).encode(), digest_size=8).digest()
            yield Claim(sentence, int.from_bytes(digest, signed=True), terms, tuple(measured))
