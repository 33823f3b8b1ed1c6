"""Wordings of one question, and near misses, all model-written and model-labelled.

A paragraph is five wordings of a question. Its lines that begin with "- " ask something else, and one that
begins with "= " is the answer. The weights in `knowledge.alike` are fitted on tuning.txt, by
`python -m tests.quality.wordings`. Never fit on check.txt.
"""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Topic:
    wordings: tuple
    near_misses: tuple
    answer: str


def topics(name):
    paragraphs = (Path(__file__).parent / f"{name}.txt").read_text().strip().split("\n\n")
    return [
        Topic(
            tuple(line for line in lines if not line.startswith(("- ", "= "))),
            tuple(line[2:] for line in lines if line.startswith("- ")),
            "".join(line[2:] for line in lines if line.startswith("= ")),
        )
        for lines in map(str.splitlines, paragraphs)
    ]
