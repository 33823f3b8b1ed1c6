"""How much of one text's meaning another text's words cover, allowing for synonyms."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from connect_site.ai.encoders import embed
from connect_site.language.terms import content_words, stem, terms

# Single words that are unrelated lie at a cosine of about 0.35, and synonyms at about 0.75.
_UNRELATED, _SYNONYM = 0.35, 0.8
_MOST_WORDS = 150


def coverage(words: Sequence[str], text: str) -> list[float]:
    """For each word, 1 if the text has it, down to 0 if the text has nothing like it."""
    present = list(dict.fromkeys(content_words(text)))
    stems = set(map(stem, present))
    comparable = [_vector(word) for word in present[:_MOST_WORDS] if word.isalpha()]
    vectors = np.array(comparable)
    scores = []
    for word in words:
        if stem(word) in stems:
            scores.append(1.0)
        elif word.isalpha() and comparable:
            nearest = float((vectors @ _vector(word)).max())
            scores.append(min(1.0, max(0.0, (nearest - _UNRELATED) / (_SYNONYM - _UNRELATED))))
        else:
            scores.append(0.0)
    return scores


@lru_cache(maxsize=2000)
def terms_of(text: str) -> frozenset[str]:
    return frozenset(terms(text))


def likeness(first: str, second: str) -> float:
    return float(_vector(first) @ _vector(second))


@lru_cache(maxsize=20_000)  # 30 MB at most.
def _vector(word: str) -> Any:
    return embed([word])[0]
