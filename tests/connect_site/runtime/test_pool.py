"""The web server's connections to the database."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from django.db import connection, transaction

from connect_site.runtime.management.commands.web import POOL
from tests.support.running import database_url, eventually, started
from tests.support.visiting import as_user

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(scope="module")
def web(django_db_setup, tmp_path_factory):
    with started("serve web", tmp_path_factory.mktemp("web") / "log", DATABASE_URL=database_url()) as running:
        yield running


@pytest.fixture
def session(staff):
    return as_user(staff).cookies["sessionid"].value


def inbox(web, session):
    return httpx2.get(f"{web.url}/inbox/", cookies={"sessionid": session}, timeout=60).status_code


def test_visitors_who_hang_up_do_not_use_them_up(web, session):
    request = f"GET /inbox/ HTTP/1.1\r\nHost: localhost\r\nCookie: sessionid={session}\r\n\r\n".encode()
    for number in range(2 * POOL["max_size"]):
        with socket.create_connection(("127.0.0.1", web.port)) as visitor:
            visitor.sendall(request)
            time.sleep(0.01 * (number % 5))
        assert web.health() == (503, "No workers are running.")  # Which it asked the database.
    assert inbox(web, session) == 200
    assert "Traceback" not in web.output


def test_the_first_page_after_the_database_dropped_them_all_is_served(web, session):
    with connection.cursor() as sql:
        with ThreadPoolExecutor(8) as visitors, transaction.atomic():  # They wait, so that the pool grows.
            sql.execute("LOCK TABLE django_session")
            visits = [visitors.submit(inbox, web, session) for _ in range(8)]
            eventually(lambda: sql.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount >= 8)
        assert {one.result() for one in visits} == {200}
        sql.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND usename = user AND pid <> pg_backend_pid()"
        )
        assert sql.rowcount >= 8
    assert inbox(web, session) == 200
