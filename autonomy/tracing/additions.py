"""What a claim says that its evidence does not, allowing for synonyms."""

from dataclasses import dataclass

from autonomy.tracing.initials import abbreviated
from autonomy.tracing.wording import Wording
from connect_site.ai.encoders import embed
from connect_site.language.terms import stem

SYNONYM = 0.55  # Cosine of two single words.


@dataclass(frozen=True)
class Additions:
    words: tuple[str, ...]
    share: float  # Of the claim's content words and figures.
    phrase: str  # A phrase of the claim that is mostly new, if there is one.


def additions(claim: Wording, premise: Wording) -> Additions:
    known = premise.every_stem | abbreviated(claim.text, premise.text)
    new = [word for word in dict.fromkeys(claim.words) if stem(word) not in known]
    # A synonym stands in for a word, so that word must be one that the claim does not use itself.
    spare = [word for word in dict.fromkeys(premise.words) if stem(word) not in claim.terms]
    if new and spare:
        vectors = embed([*new, *spare])
        likeness = (vectors[: len(new)] @ vectors[len(new) :].T).max(axis=1)
        new = [word for word, like in zip(new, likeness, strict=True) if like < SYNONYM]
    phrase = next((phrase.text for phrase in claim.phrases if _mostly(phrase, new)), "")
    return Additions(tuple(new), len(new) / max(1, len(claim.terms) + len(claim.figures)), phrase)


def _mostly(phrase: Wording, new: list[str]) -> bool:
    flags = [word in new for word in phrase.words]
    return 2 * sum(flags) > len(flags) + len(phrase.figures)
