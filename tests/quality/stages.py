"""How each of grounding's three models is fitted."""

import numpy as np

from assistant.grounding.weights import weighed
from tests.quality import fitting

FOLDS = 6
STATE_STRENGTH = (
    1000.0  # The judge's 768 numbers could learn these mails by heart, so they are held near zero.
)
# Few of the mails call on these rules, so each weight is drawn towards a reasoned one.
REASONED = {
    "in_range": 2.0,
    "other_subject": -3.0,
    "other_word": -1.5,
    "other_state": -4.5,
    "wrong_kind": -1.5,
}
REASONED_STRENGTH = 20.0
# The mails are rich in near misses, since those teach the most. Real mail has fewer.
UNANSWERABLE_WEIGHT = 0.6


def shortlist(examples):
    names = list(examples[0].candidates[0].signals)
    lists = [
        (
            _rows([c.signals for c in one.candidates], names),
            np.array([one.mark_alone(c) == 1 for c in one.candidates]),
        )
        for one in examples
        if one.asked.says
    ]
    usable = [(rows, right) for rows, right in lists if right.any()]
    return _named(names, fitting.ranking(usable, *_prior(names, np.full(len(names), 0.1))))


def choice(examples):
    """The signals' weights, and those of the judge's state."""
    pairs = [(c, mark) for one in examples for c in one.finalists if (mark := one.mark_alone(c)) != 0.5]
    names = ["bias", *pairs[0][0].signals]
    rows, states = _rows([c.signals for c, _ in pairs], names), np.array([c.state for c, _ in pairs], float)
    centre, spread = states.mean(axis=0), states.std(axis=0)
    means, strengths = _prior(names, 10 * rows.var(axis=0))
    weights = fitting.logistic(
        np.hstack([rows, (states - centre) / spread]),
        np.array([mark for _, mark in pairs]),
        np.ones(len(pairs)),
        np.concatenate([means, np.zeros(len(centre))]),
        np.concatenate([strengths, np.full(len(centre), STATE_STRENGTH)]),
    )
    state = np.round(weights[len(names) :] / spread, 4)
    weights[0] -= centre @ state
    return _named(names, weights[: len(names)]), state.tolist()


def rate(examples, weights, state):
    for one in examples:
        odds = [weighed(c.signals, weights) + float(c.state @ state) for c in one.finalists]
        one.rated = sorted(zip(odds, one.finalists, strict=True), key=lambda pair: -pair[0])


def match(examples):
    names = ["bias", *examples[0].signals]
    rows = _rows([one.signals for one in examples], names)
    labels = np.array([one.right for one in examples])
    importance = np.array([1.0 if one.asked.says else UNANSWERABLE_WEIGHT for one in examples])
    return _named(names, fitting.logistic(rows, labels, importance, *_prior(names, 20 * rows.var(axis=0))))


def folds(examples):
    """(To fit on, to try on), with no business in both."""
    businesses = sorted({one.business for one in examples})
    for fold in range(FOLDS):
        left_out = businesses[fold::FOLDS]
        yield (
            [one for one in examples if one.business not in left_out],
            [one for one in examples if one.business in left_out],
        )


def _rows(signals, names):
    return np.array([[one.get(name, 1.0) for name in names] for one in signals])


def _prior(names, strengths):
    reasoned = np.array([name in REASONED for name in names])
    return np.array([REASONED.get(name, 0.0) for name in names]), np.where(
        reasoned, REASONED_STRENGTH, strengths
    )


def _named(names, weights):
    return {name: round(float(weight), 3) for name, weight in zip(names, weights, strict=True)}
