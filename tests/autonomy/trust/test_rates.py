import numpy as np
import pytest
from scipy.stats import binomtest

from autonomy.trust.rates import first_alarm, is_under, reviews_needed, upper_bound

BUDGET, REVIEWS, RUNS = 0.05, 2000, 300


@pytest.mark.parametrize("reviews", [1, 2, 30, 59, 200, 299, 2000, 50_000])
def test_the_bound_agrees_with_scipy(reviews):
    for errors in {0, 1, reviews // 100, reviews // 17, reviews // 2, reviews - 1, reviews}:
        theirs = binomtest(errors, reviews, alternative="less").proportion_ci(0.95, "exact").high
        assert upper_bound(errors, reviews) == pytest.approx(theirs, abs=1e-9)


def test_the_bound_for_no_errors():
    assert [round(100 * upper_bound(0, n), 1) for n in (0, 30, 59, 299)] == [100, 9.5, 5, 1]


def earning(rate, *, seed, thresholds=(0,), runs=RUNS):
    """The share of runs that earn auto-send at any look, at any of the thresholds."""
    random, earned = np.random.default_rng(seed), 0
    for _ in range(runs):
        wrong, confidence = random.random(REVIEWS) < rate, random.integers(50, 101, REVIEWS)
        seen = (wrong[confidence >= threshold] for threshold in thresholds)
        earned += any(is_under(one.cumsum(), np.arange(len(one)) + 1, BUDGET).any() for one in seen)
    return earned / runs


def checks_until_stopped(rate, *, seed, before=0, most=REVIEWS, runs=RUNS):
    """For each run, how many spot checks at this rate it takes, after `before` of them at 1%."""
    random, counts = np.random.default_rng(seed), []
    for _ in range(runs):
        wrong = random.random(before + most) < np.repeat([0.01, rate], [before, most])
        alarm = first_alarm((error, BUDGET) for error in wrong.tolist())
        counts.append(alarm.last + 1 - before if alarm else np.inf)
    return np.array(counts)


def test_a_writer_over_the_budget_seldom_earns_auto_send():
    assert earning(0.06, seed=1) <= 0.05


def test_nor_does_one_at_the_budget_whose_manager_tries_every_threshold():
    assert earning(BUDGET, seed=2, thresholds=range(50, 101, 5), runs=60) <= 0.05


def test_a_good_writer_earns_it():
    assert earning(0.01, seed=3) >= 0.9


def test_a_writer_that_jumps_to_one_error_in_five_is_soon_stopped():
    assert 0 < np.median(checks_until_stopped(0.2, seed=4, before=200)) <= 40


def test_a_writer_that_stays_good_is_seldom_stopped():
    assert np.isfinite(checks_until_stopped(0.01, seed=5)).mean() <= 0.05


@pytest.mark.parametrize(("errors", "reviews"), [(0, 0), (3, 40), (50, 60)])
def test_the_reviews_needed_are_just_enough(errors, reviews):
    enough = reviews + reviews_needed(errors, reviews, BUDGET)
    assert is_under(errors, enough, BUDGET)
    assert not is_under(errors, enough - 1, BUDGET)


@pytest.mark.parametrize(("errors", "within"), [(4, 11), (5, 20), (6, 30)])
def test_the_runs_that_the_manual_names_are_the_longest_that_raise_the_alarm(errors, within):
    def spread(length):
        places = {0, *np.linspace(0, length - 1, errors).round().astype(int)}
        return [(place in places, BUDGET) for place in range(length)]

    assert first_alarm(spread(within)) == (0, within - 1)
    assert not first_alarm(spread(within + 2))
