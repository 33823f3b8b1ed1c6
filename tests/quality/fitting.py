"""Linear models with a normal prior on each weight, fitted by Newton's method."""

import numpy as np

STEPS = 25


def logistic(rows, labels, importance, means, strengths):
    def slopes(weights):
        chances = 0.5 + 0.5 * np.tanh(rows @ weights / 2)
        spread = importance * chances * (1 - chances)
        return rows.T @ (importance * (chances - labels)), (rows.T * spread) @ rows

    return _newton(slopes, means, strengths)


def ranking(lists, means, strengths):
    """Each list is (rows, which of them are right). It is enough for any right one to come first."""

    def slopes(weights):
        gradient, curvature = 0, 0
        for rows, right in lists:
            odds = np.exp(rows @ weights - (rows @ weights).max())
            chances, centred = odds / odds.sum(), rows - odds @ rows / odds.sum()
            gradient -= (odds * right) @ centred / (odds @ right)
            curvature += (centred.T * chances) @ centred
        return gradient, curvature

    return _newton(slopes, means, strengths)


def _newton(slopes, means, strengths):
    weights = np.zeros(len(means))
    for _ in range(STEPS):
        gradient, curvature = slopes(weights)
        step = np.linalg.solve(curvature + np.diag(strengths), gradient + strengths * (weights - means))
        weights -= step
        if np.abs(step).max() < 1e-3:
            break
    return weights
