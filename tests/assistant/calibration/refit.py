"""Fits the weights of `assistant.grounding.match`: `python -m tests.assistant.calibration.refit`.

Each folder here is an invented business, model-written and model-labelled. A line of its mail.txt holds a
subject, a body, and words that the answering Fact has, or "-" when the knowledge does not answer it.
"""

import json
import os
from itertools import pairwise
from pathlib import Path

import django
import numpy as np

HERE = Path(__file__).parent
SHRINKAGE = 20.0
# Over a third of these mails have no answer, since near misses teach the most. We assume that
# one in four real questions has none.
UNANSWERABLE_WEIGHT = 0.5
RUNNER_UP_WEIGHT = 0.3  # Only a question's best candidate becomes its match, so the others count for less.
# A few hundred mails are too few to fit from nothing, so each weight is drawn towards a reasoned one.
REASONED = {
    "bias": 0.0,
    "reader": 1.3,
    "reader_lead": 0.5,
    "rerank": 0.6,
    "lead": 0.7,
    "story": 0.6,
    "story_lead": 0.9,
    "missed_share": -1.0,
    "missed_most": -0.7,
    "said": 1.0,
    "missed_focus": -1.5,
    "other_name": -0.7,
    "unknown_name": -0.5,
    "echoed": 0.7,
    "right_kind": 0.4,
    "wrong_kind": -2.0,
    "yes_or_no": 0.5,  # The reader was not trained on these, and doubts them all.
    "in_range": 1.5,
    "other_column": -1.5,
    "other_subject": -4.0,
    "other_word": -1.5,
    "other_state": -4.5,
}


def main():
    from assistant.grounding.match import WEIGHTS_FILE
    from connect_site.runtime import postgres, schema

    with postgres.running():
        schema.migrate()
        businesses = {path.parent.name: examples(path.parent) for path in sorted(HERE.glob("*/mail.txt"))}
    for name, questions in businesses.items():
        others = [question for other in businesses.keys() - {name} for question in businesses[other]]
        print(f"{name}, left out of the fit: {report(questions, fit(others))}")
    weights = fit([question for questions in businesses.values() for question in questions])
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n")


def mails(folder):
    for line in (folder / "mail.txt").read_text().splitlines():
        subject, body, expected = (part.strip() for part in line.split("|"))
        yield subject, body, None if expected == "-" else expected


def load(workspace, folder):
    from knowledge.sources import add_file

    for file in sorted((folder / "knowledge").iterdir()):
        add_file(workspace, file.name, file.read_bytes())


def examples(folder):
    """For each question, its candidates' signals and whether each would have answered it."""
    from django.db import transaction

    from assistant.grounding.answers import with_conditions
    from assistant.grounding.inquiries import inquiries
    from assistant.grounding.signals import candidates
    from assistant.triage import triage
    from connect_site.workspaces.models import Workspace

    def answers(inquiry, fact, expected):
        return bool(expected) and any(expected in other.text for other in with_conditions(inquiry, fact))

    questions = []
    with transaction.atomic():
        workspace = Workspace.objects.create(name=folder.name, slug=f"calibration-{folder.name}")
        load(workspace, folder)
        for subject, body, expected in mails(folder):
            for inquiry in inquiries(workspace, triage(subject, body).questions[-1:], subject, body):
                questions.append(
                    [(c.signals, answers(inquiry, c.fact, expected)) for c in candidates(inquiry)]
                )
        transaction.set_rollback(True)
    return questions


def fit(questions):
    names = ["bias", *questions[0][0][0]]
    rows = np.array([[1.0, *signals.values()] for question in questions for signals, _ in question])
    labels = np.array([right for question in questions for _, right in question], float)
    prior = np.array([1.0 if any(r for _, r in q) else UNANSWERABLE_WEIGHT for q in questions for _ in q])
    bounds = np.cumsum([0, *map(len, questions)])
    reasoned = np.array([REASONED[name] for name in names])
    shrinkage = np.array([0 if name == "bias" else SHRINKAGE for name in names])
    weights, importance = reasoned, np.ones(len(rows))
    for _ in range(3):
        for _ in range(4000):
            errors = (1 / (1 + np.exp(-rows @ weights)) - labels) * importance * prior
            gradient = (rows.T @ errors + shrinkage * (weights - reasoned)) / importance.sum()
            weights = weights - 0.5 * gradient
        importance = np.full(len(rows), RUNNER_UP_WEIGHT)
        for start, end in pairwise(bounds):
            importance[start + np.argmax(rows[start:end] @ weights)] = 1
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def report(questions, weights):
    def match(signals):
        return 1 / (
            1 + np.exp(-weights["bias"] - sum(weights[name] * value for name, value in signals.items()))
        )

    best = [max((match(signals), right) for signals, right in question) for question in questions]
    bands = {bar: [right for score, right in best if score >= bar] for bar in (0, 0.55, 0.8, 0.9)}
    return ", ".join(f"{sum(band)}/{len(band)} right from {bar:.0%}" for bar, band in bands.items())


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "connect_site.settings")
    django.setup()
    main()
