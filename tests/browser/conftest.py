from datetime import timedelta

import pytest
from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Now
from django_q.models import OrmQ

from mail.models import Mailbox
from tests.conftest import PASSWORD
from tests.support import chromium
from tests.support.running import database_url, eventually, started


@pytest.fixture(scope="package")
def shared_serve(django_db_setup, tmp_path_factory):
    with started("serve", tmp_path_factory.mktemp("serve") / "log", DATABASE_URL=database_url()) as running:
        yield running


@pytest.fixture
def serve(transactional_db, shared_serve):
    """One server for all of these tests, since starting it takes longer than most of them do."""
    earlier = len(shared_serve.output)
    yield shared_serve
    Mailbox.objects.update(connected=False)
    # A task that is due or in hand must end before its rows go. One that is put off goes with them.
    put_off = Q(lock__gt=Now(), lock__lt=Now() + timedelta(seconds=settings.CONNECT_TASK_TIMEOUT))
    eventually(lambda: not OrmQ.objects.exclude(put_off).exists())
    assert "Traceback" not in shared_serve.output[earlier:]


@pytest.fixture(scope="package")
def shared_browser(django_db_setup):
    with chromium.launched() as browser:
        yield browser


@pytest.fixture
def browser(shared_browser):
    yield shared_browser
    for context in shared_browser.contexts:
        context.close()


@pytest.fixture
def open_page(serve, browser):
    """Opens a page, as a user if one is given. A console error or a request elsewhere fails the test."""
    faults = []

    def open_page(user=None, password=PASSWORD, **options):
        options = {"viewport": {"width": 1440, "height": 900}} | options
        page = browser.new_context(base_url=serve.url, **options).new_page()
        page.set_default_timeout(60_000)
        page.on(
            "console", lambda line: line.type == "error" and faults.append(f"{line.text} {line.location}")
        )
        page.on("pageerror", lambda error: faults.append(f"{error} at {page.url}"))
        page.on("request", lambda one: one.url.startswith((serve.url, "data:")) or faults.append(one.url))
        if user:
            page.goto("/")
            page.get_by_label("Email").fill(user.email)
            page.get_by_label("Password").fill(password)
            page.keyboard.press("Enter")
            page.wait_for_url(lambda url: "login" not in url)
        return page

    yield open_page
    assert faults == []
