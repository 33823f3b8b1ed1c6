"""Prints the weights for `knowledge.alike`."""

import os
from itertools import combinations, product

import django
import numpy as np

from tests.quality.wordings import topics

SHRINKAGE = 0.1


def main():
    from knowledge import alike

    rows, same = [], []
    for topic in topics("tuning"):
        for one, other in (*combinations(topic.wordings, 2), *product(topic.wordings, topic.near_misses)):
            if alike.vector(one) @ alike.vector(other) >= alike.RELATED and not alike.names_differ(
                one, other
            ):
                rows.append(alike.signals(one, other))
                same.append(other in topic.wordings)
    signals, weights = np.array([list(row.values()) for row in rows]), np.zeros(len(rows[0]))
    for _ in range(30):  # Newton's method.
        chance = 1 / (1 + np.exp(-signals @ weights))
        curvature = signals.T * (chance * (1 - chance)) @ signals + SHRINKAGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, signals.T @ (same - chance) - SHRINKAGE * weights)
    print(dict(zip(rows[0], weights.round(2).tolist(), strict=True)))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    main()
