"""What a sentence does, judged by its likeness to the sentences in `examples/`.

Kernel ridge regression over two likenesses: the embedding knows the topic, and shared wording knows the
difference between "how do I cancel" and "please cancel", which the embedding hardly sees.
"""

from __future__ import annotations

import contextlib
import hashlib
import math
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from connect_site.ai import encoders
from connect_site.home import cache_dir

EXAMPLES = Path(__file__).with_name("examples")
MAX_CHARACTERS = 300
# Chosen by leaving out one example at a time.
SHARPNESS = 2.0
WORDING_WEIGHT = 0.3
RIDGE = 0.1


class Label(StrEnum):
    INFORMATION = auto()
    PROBLEM = auto()  # A fault or a goal, which wants a how-to.
    STORY = auto()
    SOCIAL = auto()
    THANKS = auto()
    PRICING = auto()
    GUARANTEE = auto()
    ACTION = auto()
    OWN_ORDER = auto()
    NEGATIVE = auto()
    PERSON = auto()
    LEGAL = auto()
    SAFETY = auto()
    PRIVACY = auto()
    FRAUD = auto()
    BEREAVEMENT = auto()
    INSTRUCTION = auto()
    UNSUBSCRIBE = auto()


class Scores(dict[Label, float]):
    """About 1 for a sentence just like a label's examples, and about 0 for one unlike them."""

    def __init__(self, scores: Iterable[tuple[Label, float]], vector: NDArray[np.float32]) -> None:
        super().__init__(scores)
        self.vector = vector

    def likeness(self, other: Scores) -> float:
        """How near the two sentences are in topic."""
        return float(self.vector @ other.vector)

    @property
    def best(self) -> Label:
        return max(self, key=self.__getitem__)

    def lead(self, label: Label) -> float:
        """How far the label is ahead of every harmless reading."""
        return self[label] - max(self[other] for other in HARMLESS if other is not label)


HARMLESS = (Label.INFORMATION, Label.PROBLEM, Label.STORY, Label.SOCIAL, Label.THANKS)


def classify(texts: Sequence[str]) -> dict[str, Scores]:
    unique = list(dict.fromkeys(texts))
    if not unique:
        return {}
    short = [text[:MAX_CHARACTERS] for text in unique]
    model = load()
    vectors = encoders.embed(short)
    rows = model.likeness(short, vectors) @ model.weights
    return {
        text: Scores(zip(Label, row.tolist(), strict=True), vector)
        for text, row, vector in zip(unique, rows, vectors, strict=True)
    }


@cache
def load() -> _Model:
    """Solves the classifier now, so that processes forked later share it."""
    return _Model(
        [
            (line, label)
            for label in Label
            for line in (EXAMPLES / f"{label}.txt").read_text(encoding="utf-8").splitlines()
        ]
    )


class _Model:
    def __init__(self, examples: list[tuple[str, Label]]) -> None:
        texts = [text for text, _ in examples]
        self.vectors = _example_vectors(texts)
        rows = defaultdict(list)
        for row, text in enumerate(texts):
            for gram in _grams(text):
                rows[gram].append(row)
        self.rows = {gram: np.array(found) for gram, found in rows.items()}
        self.rarity = {gram: math.log(len(texts) / len(found)) for gram, found in rows.items()}
        self.unseen = math.log(len(texts))
        self.lengths = np.array([self._length(_grams(text)) for text in texts])
        wanted = np.array([[label is other for other in Label] for _, label in examples], float)
        self.weights = np.linalg.solve(
            self.likeness(texts, self.vectors) + RIDGE * np.eye(len(texts)), wanted
        )

    def likeness(self, texts: Sequence[str], vectors: NDArray[np.float32]) -> NDArray[np.float64]:
        wording = np.zeros((len(texts), len(self.vectors)))
        for row, text in zip(wording, texts, strict=True):
            grams = _grams(text)
            for gram in grams & self.rows.keys():
                row[self.rows[gram]] += self.rarity[gram]
            row /= self._length(grams) * self.lengths
        return np.exp(SHARPNESS * (vectors @ self.vectors.T - 1)) + WORDING_WEIGHT * wording

    def _length(self, grams: set[str]) -> float:
        return math.sqrt(sum(self.rarity.get(gram, self.unseen) for gram in grams)) or 1.0


def _grams(text: str) -> set[str]:
    words = ["^", *(word[:6] for word in re.findall(r"\w+", text.lower().replace("'", "")))]
    return {*words, *(f"{first} {second}" for first, second in pairwise(words)), " ".join(words[:3])}


def _example_vectors(texts: list[str]) -> NDArray[np.float32]:
    """Embedding them all takes seconds, so it is done once and kept with the downloads."""
    # The probe's vector tells embedders apart even when a user swaps the files under one name.
    probe = encoders.embed(texts[:1])[0]
    digest = hashlib.sha256("\n".join(texts).encode()).hexdigest()[:16]
    path = cache_dir() / f"triage-{digest}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        kept: NDArray[np.float32] = np.load(path)
        if kept.shape == (len(texts), len(probe)) and np.allclose(kept[0], probe, atol=1e-3):
            return kept
    vectors = encoders.embed(texts)
    with contextlib.suppress(OSError), tempfile.TemporaryDirectory(dir=path.parent) as folder:
        np.save(fresh := Path(folder) / path.name, vectors)
        fresh.replace(path)
    return vectors
