"""While a chat model is slow, a second machine doubles the pace, and many calls can wait in little memory."""

import shutil
import threading
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

import psutil

from autonomy.models import Decision
from connect_site.home import home_dir
from connect_site.runtime.places import places_among
from tests.benchmarks.memory import GB, memory_of
from tests.support.desk import ANSWER
from tests.support.model import ScriptedModel, reply
from tests.support.running import database_url, eventually, started

WAIT, WORKERS, ROUNDS = 10, 6, 6
LEAST_GAIN, MOST_BUSY = 1.8, 80
IN_FLIGHT, MEMORY_TARGET = 16, 4


class SlowModel(ScriptedModel):
    def __init__(self):
        super().__init__()
        self.in_flight, self.counting = 0, threading.Lock()
        self.says(reply("Hello,", ANSWER))

    def answer(self, request):
        with self.counting:
            self.in_flight += 1
        time.sleep(WAIT)
        with self.counting:
            self.in_flight -= 1
        return super().answer(request)


def test_two_groups_of_workers_answer_nearly_twice_as_much(transactional_db, desk, tmp_path):
    with SlowModel() as model, ExitStack() as machines:
        paces, mails = [], 0
        for groups in (1, 2):
            machines.enter_context(machine("serve workers", model, tmp_path / str(groups), WORKERS))
            count = groups * places_among(WORKERS) * ROUNDS
            psutil.cpu_percent()
            began = time.monotonic()
            take(desk, range(mails, mails := mails + count))
            eventually(lambda mails=mails: len(desk.sent) >= mails)
            paces.append(60 * count / (time.monotonic() - began))
            busy = psutil.cpu_percent()
            print(f"\n{groups} of {WORKERS} workers: {paces[-1]:.1f} mails a minute, {busy:.0f}% busy")
            assert busy < MOST_BUSY, "The processor is the limit, so this says nothing."

    print(f"two groups against one: {paces[1] / paces[0]:.2f}× (target ≥ {LEAST_GAIN}×)")
    once = Counter(range(mails))
    assert Counter(int(prompt["mail"]["subject"].split()[-1]) for prompt in model.prompts) == once
    assert Counter(int(mail["Subject"].split()[-1]) for mail in desk.sent) == once
    assert Decision.objects.filter(outcome=Decision.Outcome.RELEASED).count() == mails
    assert paces[1] / paces[0] >= LEAST_GAIN


def test_sixteen_calls_in_flight_fit_in_memory(transactional_db, desk, tmp_path):
    workers = next(count for count in range(99) if places_among(count) == IN_FLIGHT)
    with SlowModel() as model, machine("serve", model, tmp_path / "all", workers) as connect:
        take(desk, range(3 * IN_FLIGHT))
        samples = []
        while len(desk.sent) < 3 * IN_FLIGHT:
            samples.append((model.in_flight, memory_of(connect)))
            assert len(samples) < 600
            time.sleep(0.5)

    calls, peak = map(max, zip(*samples, strict=True))
    print(f"\n{calls} calls in flight: at most {peak / GB:.2f} GB in all (target < {MEMORY_TARGET} GB)")
    assert calls >= IN_FLIGHT
    assert peak < MEMORY_TARGET * GB


@contextmanager
def machine(command, model, home, workers):
    """It shares the database and the secret, and nothing else."""
    shutil.copytree(home_dir() / "secrets", home / "secrets")
    options = {"CONNECT_LLM_URL": model.url, "CONNECT_LLM_MODEL": "slow", "CONNECT_WORKERS": str(workers)}
    with started(
        command, home / "log", DATABASE_URL=database_url(), CONNECT_HOME=str(home), **options
    ) as one:
        yield one
    assert "Traceback" not in one.output


def take(desk, numbers):
    for number in numbers:
        desk.take(subject=f"Question {number}", sender=f"c{number}@post.example")
