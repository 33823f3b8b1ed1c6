import os
import shutil

import pytest
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from tests.conftest import PASSWORD

expect.set_options(timeout=60_000)  # Only how long a broken test takes to fail.


@pytest.fixture
def browser(monkeypatch):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install chromium to run the browser tests.")
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
        connections.close_all()  # Inside that loop, Django opens connections of its own.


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
