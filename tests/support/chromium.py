import os
import shutil
from contextlib import contextmanager

import pytest
from django.db import connections
from playwright.sync_api import sync_playwright

CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # The lightest first.


@contextmanager
def launched():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install chromium to run the browser tests.")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread.
        yield playwright.chromium.launch(executable_path=chromium)
        connections.close_all()  # Inside that loop, Django opens connections of its own.
