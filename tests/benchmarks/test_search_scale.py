"""Search must stay quick as knowledge grows, and still find what comparing every Fact would find.

Each size has a database of its own, with a small workspace beside the large one. Times are processor
time, ours and Postgres's, since on a busy machine a long query waits for its turn more than a short one.
"""

import statistics
import time
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import psutil
import pytest
from django.db import connection, connections

from knowledge.search import EACH_WAY, by_meaning, retrieve, search, searchable
from knowledge.vectors import probes
from tests.benchmarks import catalogue
from tests.benchmarks.catalogue.stocking import Shop

pytestmark = pytest.mark.django_db

SIZES, SMALL = (10_000, 100_000), 1_000
MOST_SLOWDOWN, LEAST_RECALL = 4, 0.98
QUESTIONS = catalogue.questions(70, products=400)  # Both sizes sell these products.
RERANKED = 14  # One question of each kind, since the reranker is slow.

# Whose Facts are searched, and with which options. Retired Facts and ended Sources are in every one.
SCOPES = {
    "large": lambda it: (it.large, {}),
    "large, with internal": lambda it: (it.large, {"internal": True}),
    "large, one mailbox's fifth": lambda it: (it.large, {"mailbox": it.large.trade_mailbox}),
    "small beside it": lambda it: (it.small, {}),
}


class Installation:
    def __init__(self, size):
        name = f"facts_{size}"
        with connection._nodb_cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name} TEMPLATE {connection.settings_dict['NAME']}")
        self.connection = connection.copy()
        self.connection.settings_dict["NAME"] = name
        with self.in_use(), self.connection.cursor() as cursor:
            self.large, self.small = Shop("large", size), Shop("small", SMALL, seed=1)
            cursor.execute("VACUUM ANALYZE")  # As Postgres does by itself soon after an import.
            cursor.execute("SHOW max_parallel_workers_per_gather")
            assert cursor.fetchone() == ("0",), "The time of parallel workers would not be counted."
            cursor.execute("SELECT pg_backend_pid()")
            self._backend = psutil.Process(cursor.fetchone()[0])

    @contextmanager
    def in_use(self):
        usual, connections["default"] = connections["default"], self.connection
        try:
            yield
        finally:
            connections["default"] = usual

    def clocks(self):
        """Seconds of processor time and of the clock."""
        postgres = self._backend.cpu_times()
        return np.array([time.process_time() + postgres.user + postgres.system, time.perf_counter()])


@pytest.fixture(scope="module")
def installations(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        connection.close()  # A database that is in use cannot be copied.
        both = [Installation(size) for size in SIZES]
    yield both
    for installation in both:
        installation.connection.close()


@pytest.fixture(scope="module")
def vectors():
    return dict(zip(QUESTIONS, probes(QUESTIONS), strict=True))


@pytest.mark.parametrize("shop", ["large", "small"])
def test_a_whole_search_slows_little_with_ten_times_the_facts(installations, shop):
    compare(f"whole search, {shop}", installations, shop, search, QUESTIONS[:RERANKED])


@pytest.mark.parametrize("shop", ["large", "small"])
def test_the_databases_half_slows_little_with_ten_times_the_facts(installations, vectors, shop):
    def half(workspace, question):
        return retrieve(searchable(workspace), [question], [vectors[question]]).facts

    compare(f"database half, {shop}", installations, shop, half, QUESTIONS)


@pytest.mark.parametrize("name", SCOPES)
def test_search_finds_what_an_exact_scan_finds(installations, vectors, name):
    installation = installations[-1]
    shop, options = SCOPES[name](installation)
    nearest, hits = [], []
    with installation.in_use():
        scope = searchable(shop.workspace, **options)
        allowed = set(scope.values_list("pk", flat=True))
        in_scope = np.array([pk in allowed for pk in shop.ids])
        for question, probe in vectors.items():
            likeness = np.where(in_scope, shop.vectors @ probe.vector, -np.inf)
            exact = [shop.ids[row] for row in np.argsort(-likeness, kind="stable")[:EACH_WAY]]
            found = list(by_meaning(scope, probe).values_list("pk", flat=True)[:EACH_WAY])
            nearest.append(share(found, exact))
            if found == exact:  # Nothing else in a search is approximate.
                hits.append(1)
                continue
            ours = search(shop.workspace, question, **options)
            with patch("knowledge.search._by_meaning", return_value=exact):
                theirs = search(shop.workspace, question, **options)
            hits.append(share([hit.fact for hit in ours], [hit.fact for hit in theirs]))
    for what, recalls in {f"nearest {EACH_WAY}": nearest, "hits": hits}.items():
        print(
            f"\n{what + ', ' + name:<40} {statistics.mean(recalls):7.2%} (target ≥ {LEAST_RECALL:.0%})  "
            f"worst question {min(recalls):.0%}, of {len(allowed):,} Facts",
            end=" ",
        )
    assert statistics.mean(nearest) >= LEAST_RECALL
    assert statistics.mean(hits) >= LEAST_RECALL


def share(found, exact):
    return len(set(found) & set(exact)) / len(exact)


def compare(name, installations, shop, find, questions):
    spent = np.zeros((len(installations), 2))
    for turn, question in enumerate([questions[-1], *questions]):
        for row, installation in enumerate(installations):  # In turn, so noise hits both.
            with installation.in_use():
                before = installation.clocks()
                assert find(getattr(installation, shop).workspace, question)
                if turn:  # The first warms up.
                    spent[row] += installation.clocks() - before
    (few, few_waited), (many, many_waited) = 1000 * spent / len(questions)
    print(
        f"\n{name:<22} {few:4.0f} ms → {many:4.0f} ms  {many / few:.2f}× (target ≤ {MOST_SLOWDOWN}×)  "
        f"by the clock {few_waited:.0f} ms → {many_waited:.0f} ms  {many_waited / few_waited:.2f}×",
        end=" ",
    )
    assert many / few <= MOST_SLOWDOWN
