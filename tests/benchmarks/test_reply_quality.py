"""Precision and coverage on businesses that nothing was fitted or tuned on. It redraws the docs' plot."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from assistant.rehearsals.throwaway import throwaway_mailbox
from tests.quality import labelled, plotting, scoring

THRESHOLD, RULE = 0.8, 0.55
PRECISION, COVERAGE = 0.93, 0.40
FEWEST_SENT = 5  # A point of the curve with fewer says nothing.


def test_quality_carries_over_to_new_businesses(db):
    ours, theirs = [], []
    for folder in labelled.UNSEEN:
        with throwaway_mailbox() as mailbox:
            labelled.learn(mailbox.workspace, folder)
            mails = labelled.mails(folder)
            tried = list(scoring.by_connect(mailbox, mails))
            theirs += scoring.by_nearest_passage(mailbox, mails)
        print(f"\n{folder.name}: {in_words(tried, THRESHOLD)}")
        ours += tried
    print(f"all: {in_words(ours, THRESHOLD)} (targets ≥ {PRECISION:.0%} and ≥ {COVERAGE:.0%})")
    print(f"the nearest passage at {RULE:.0%}: {in_words(theirs, RULE)}")
    draw(ours, theirs)
    coverage, precision = point(ours, THRESHOLD)
    assert precision >= PRECISION
    assert coverage >= COVERAGE


def in_words(tried, threshold):
    right, sent, answerable = scoring.figures(tried, threshold)
    return (
        f"precision {right / sent:.0%} ({right}/{sent}), "
        f"coverage {right / answerable:.0%} ({right}/{answerable}), "
        f"right drafts {sum(one.right for one in tried) / answerable:.0%}"
    )


def point(tried, threshold):
    right, sent, answerable = scoring.figures(tried, threshold)
    return right / answerable, right / sent


def draw(ours, theirs):
    across, up = "Coverage: answerable mail that got a right reply", "Precision: sent replies that were right"
    with plotting.plot("precision", across, up) as axes:
        for tried, usual, colour, label in (
            (ours, THRESHOLD, plotting.OURS, f"Connect (the dot is its default threshold, {THRESHOLD:.0%})"),
            (theirs, RULE, plotting.THEIRS, f"The nearest passage (the dot is {RULE:.0%} similarity)"),
        ):
            scores = sorted((one.score for one in tried if one.score > 0), reverse=True)[FEWEST_SENT - 1 :]
            axes.plot(*np.array([point(tried, score) for score in scores]).T, color=colour, label=label)
            axes.plot(*point(tried, usual), "o", color=colour)
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.legend(loc="lower right", frameon=False)
