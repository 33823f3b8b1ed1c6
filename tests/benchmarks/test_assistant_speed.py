"""The Assistant adds little to its model's waits, and its streams leave the inbox quick."""

import multiprocessing
import statistics
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import httpx2
import pytest

from assistant.models import Turn
from connect_site.ai.models import ChatModel
from mail.models import Message
from tests.benchmarks.busy_workspace import BusyWorkspace
from tests.benchmarks.stopwatch import seconds_for
from tests.browser.conftest import open_page  # noqa: F401
from tests.support.asking import ROOT
from tests.support.model import Stream, calls
from tests.support.running import eventually
from tests.support.visiting import as_user

WAIT = 0.3
FIRST_TOKEN_TARGET, INBOX_TARGET = 1.3, 1.5
WARM_UPS, QUESTIONS = 2, 15
STREAMS, TOKENS_A_SECOND = 50, 30
ROUNDS, VISITS = 4, 30

# From the key that sends the question to the word being in the page.
UNTIL_SHOWN = """word => {
  window.shown = new Promise(resolve => {
    let start;
    addEventListener("keydown", () => start = performance.now(), {capture: true, once: true});
    const turns = document.getElementById("chat-turns");
    new MutationObserver((_, observer) => {
      if (!turns.textContent.includes(word)) return;
      observer.disconnect();
      resolve((performance.now() - start) / 1000);
    }).observe(turns, {subtree: true, childList: true, characterData: true});
  });
}"""


@pytest.fixture
def busy(transactional_db, scripted):
    busy = BusyWorkspace(1000)
    Message.objects.filter(state="waiting").update(
        state="held"
    )  # Or the workers would be drafting meanwhile.
    ChatModel.objects.update_or_create(workspace=busy.workspace, defaults={"url": scripted.url, "name": "m"})
    return busy


@pytest.mark.parametrize("steps", [0, 1])
def test_the_first_token_comes_soon_after_the_models_own_waits(busy, scripted, open_page, steps):  # noqa: F811
    page = open_page(busy.manager)
    page.goto("/assistant/")
    looking = calls(("explain_decision", {"record": f"/inbox/{busy.held_thread}/"}), wait=WAIT)
    times = []
    for number in range(WARM_UPS + QUESTIONS):
        seen = threading.Event()
        scripted.says(*[looking] * steps, Stream(WAIT, f"Word{number}x", seen, " and the rest."))
        page.locator("#chat-question").fill("Why was it held?")
        page.evaluate(UNTIL_SHOWN, f"Word{number}x")
        page.keyboard.press("Enter")
        times.append(page.evaluate("window.shown"))
        seen.set()
        page.locator("#chat-stop").wait_for(state="hidden")
        page.wait_for_timeout(300)
    median, waits = statistics.median(times[WARM_UPS:]), WAIT * (steps + 1)
    print(
        f"\nfirst token after {steps} steps: {1000 * median:.0f} ms for {1000 * waits:.0f} of waiting, "
        f"{median / waits:.2f}× (target ≤ {FIRST_TOKEN_TARGET}×)"
    )
    assert median / waits <= FIRST_TOKEN_TARGET


def test_fifty_flowing_streams_leave_the_inbox_quick(busy, scripted, serve):
    session, token = as_user(busy.manager).cookies["sessionid"].value, "t" * 32
    cookie = f"sessionid={session}; csrftoken={token}"
    line = [part for word in [*["word "] * 19, "end.\n\n"] for part in (1 / TOKENS_A_SECOND, word)]
    scripted.says(Stream(WAIT, *line * 100))
    with (
        httpx2.Client(
            base_url=serve.url + ROOT, headers={"Cookie": cookie, "X-CSRFToken": token}, timeout=60
        ) as web,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as clock,
        ThreadPoolExecutor(STREAMS) as readers,
    ):
        tabs = [web.post("/conversations").json()["id"] for _ in range(STREAMS)]

        def inbox():
            times = clock.submit(seconds_for, f"{serve.url}/inbox/", cookie, "About ", VISITS).result()
            return statistics.median(times)

        def read(turn, received):
            with web.stream("GET", f"/turns/{turn}/events") as response:
                for chunk in response.iter_raw():
                    received[turn] += chunk.count(b"id: ")

        def inbox_beside_streams():
            received = {
                web.post(f"/conversations/{tab}/turns", json={"text": "Go"}).json()["id"]: 0 for tab in tabs
            }
            reading = [readers.submit(read, turn, received) for turn in received]
            eventually(lambda: all(received.values()))
            before, seconds = dict(received), inbox()
            assert all(received[turn] > before[turn] for turn in received)  # Each flowed meanwhile,
            assert not any(one.done() for one in reading)  # and none had ended.
            Turn.objects.update(stop_asked=True)
            for one in reading:
                one.result()
            Turn.objects.all().delete()
            return seconds

        inbox()
        pairs = [(inbox(), inbox_beside_streams()) for _ in range(ROUNDS)]
    alone, beside = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    ratio = statistics.median(loaded / quiet for quiet, loaded in pairs)
    print(
        f"\ninbox beside {STREAMS} streams: {alone:.0f} ms → {beside:.0f} ms  "
        f"{ratio:.2f}× (target ≤ {INBOX_TARGET}×)"
    )
    assert ratio <= INBOX_TARGET
