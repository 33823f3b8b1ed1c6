"""Pages must not slow down as a workspace grows. Each size has a database of its own."""

import statistics
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

import pytest
from django.db import connection, connections
from django.test import Client

from assistant.dashboard.periods import LENGTHS
from autonomy.inbox.lists import VIEWS
from mail.models import Message, Thread
from mail.terms import State
from tests.benchmarks.busy_workspace import COMMON_WORD, RARE_WORD, REGULAR, BusyWorkspace

pytestmark = pytest.mark.django_db

SIZES = (1_000, 100_000)
TARGET = 1.5
WARM_UPS, ROUNDS = 2, 25

# Each page's address, and words that show it to be the page that was meant.
PAGES = {
    **{f"inbox, {view.slug}": (f"/inbox/?view={view.slug}", "About ") for view in VIEWS},
    "thread": ("/inbox/{thread}/", RARE_WORD),
    "search, common word": (f"/inbox/?view=all&q={COMMON_WORD}", f"About {COMMON_WORD}"),
    "search, common word, held": (f"/inbox/?view=held&q={COMMON_WORD}", f"About {COMMON_WORD}"),
    "search, rare word": (f"/inbox/?view=all&q={RARE_WORD}", f"About {RARE_WORD}"),
    "search, address": (f"/inbox/?view=all&q={REGULAR}", f"About {RARE_WORD}"),
    **{f"dashboard, {days} days": (f"/dashboard/?days={days}", "Do you sell") for days in LENGTHS},
}


class Installation:
    def __init__(self, size):
        name = f"threads_{size}"
        with connection._nodb_cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name} TEMPLATE {connection.settings_dict['NAME']}")
        self.connection = connection.copy()
        self.connection.settings_dict["NAME"] = name
        self.client = Client(SERVER_NAME="localhost")
        with self.in_use():
            self.busy = BusyWorkspace(size)
            self.client.force_login(self.busy.manager)
            held = Thread.objects.filter(state=State.HELD).count()
            assert Thread.objects.count() == size
            print(f"\n{size:,} threads, {held:,} of them held, and {Message.objects.count():,} messages")

    @contextmanager
    def in_use(self):
        usual, connections["default"] = connections["default"], self.connection
        try:
            yield
        finally:
            connections["default"] = usual


@dataclass
class Visits:
    seconds: list[float] = field(default_factory=list)
    queries: list[int] = field(default_factory=list)

    def make(self, installation, url, words):
        queries = []

        def count(execute, sql, *rest):
            queries.append(sql)
            return execute(sql, *rest)

        with connection.execute_wrapper(count):
            start = time.perf_counter()
            response = installation.client.get(url.format(thread=installation.busy.held_thread))
            self.seconds.append(time.perf_counter() - start)
        self.queries.append(len(queries))
        assert response.status_code == 200
        assert words in response.text

    @property
    def milliseconds(self):
        return 1000 * statistics.median(self.seconds[WARM_UPS:])


@pytest.fixture(scope="module")
def installations(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        connection.close()  # A database that is in use cannot be copied.
        both = [Installation(size) for size in SIZES]
    yield both
    for installation in both:
        installation.connection.close()


def compare(name, installations, url, words):
    small, large = visits = Visits(), Visits()
    for _ in range(WARM_UPS + ROUNDS):
        for installation, made in zip(installations, visits, strict=True):  # In turn, so noise hits both.
            with installation.in_use():
                made.make(installation, url, words)
    # Two visits in a row meet the same load. The fastest of each would compare one lucky moment with none.
    pairs = list(zip(small.seconds, large.seconds, strict=True))[WARM_UPS:]
    ratio = statistics.median(many / few for few, many in pairs)
    print(
        f"\n{name:<34} {small.milliseconds:5.1f} ms → {large.milliseconds:5.1f} ms  {ratio:.2f}× "
        f"(target ≤ {TARGET}×)  queries {small.queries[-1]} → {large.queries[-1]}",
        end=" ",
    )
    assert large.queries[WARM_UPS:] == small.queries[WARM_UPS:]
    assert ratio <= TARGET


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_about_as_fast_with_a_hundred_times_the_threads(installations, name):
    compare(name, installations, *PAGES[name])
