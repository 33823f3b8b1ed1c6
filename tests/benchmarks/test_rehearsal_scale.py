"""Rehearsing a 1 GB mbox takes the memory of a small one, can be cancelled, and gives its space back."""

import json
import random
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress

import httpx2
import psutil
from django.db import connection

from assistant.models import Chunk, Rehearsal
from tests.support.desk import fresh
from tests.support.mailroom import eml
from tests.support.rehearsing import SEPARATOR, mbox
from tests.support.running import child, database_url, eventually, started
from tests.support.visiting import as_user

MB = 2**20
SMALL, LARGE, ENORMOUS_LINE = 32 * MB, 1024 * MB, 200 * MB
PHOTO = ("photo.jpg", "image/jpeg", random.Random(1).randbytes(3 * MB))
MOST_GROWTH = 1.25
MOST_FOR_A_HUGE_MAIL = 300 * MB  # A few copies of the 40 MB that are read of it.


def test_a_large_mbox_takes_bounded_memory_and_can_be_cancelled(transactional_db, manager, tmp_path):
    options = {"DATABASE_URL": database_url(), "CONNECT_WORKERS": "1"}
    with started("serve", tmp_path / "log", **options) as connect, signed_in(connect, manager) as web:
        with peaks(connect) as small:
            until_past(upload(web, write(tmp_path, SMALL)), 100)
        with peaks(connect) as huge_mail:
            rehearsal = until_past(upload(web, write(tmp_path, SMALL, line=ENORMOUS_LINE)), 100)
        assert rehearsal.mails.filter(code="unreadable").count() == 1
        with peaks(connect) as large:
            path = write(tmp_path, LARGE)
            began = time.monotonic()
            rehearsal = upload(web, path)
            uploaded, full = time.monotonic(), space()
            until_past(rehearsal, 50)
            half = time.monotonic()
            web.post(f"/rehearsals/{rehearsal.pk}/cancel/")
            cancelled, rehearsal = time.monotonic(), fresh(rehearsal)
        assert rehearsal.state == "cancelled"
        assert not Chunk.objects.exists()
        while (left := space()) > full / 100 and time.monotonic() < cancelled + 600:  # Left to autovacuum.
            time.sleep(1)
        given_back = time.monotonic()
        assert rehearsal.mails.count() == rehearsal.worked == fresh(rehearsal).worked

    for name in ("web", "workers"):
        print(
            f"\npeak of {name}: {small[name] / MB:.0f} MB for 32 MB, {large[name] / MB:.0f} MB for 1 GB "
            f"({large[name] / small[name]:.2f}×), {huge_mail[name] / MB:.0f} MB for a line of 200 MB"
        )
    print(f"upload {uploaded - began:.0f} s, half {half - uploaded:.0f} s, cancel {cancelled - half:.1f} s")
    print(f"space: {full / MB:.0f} MB, then {left / MB:.1f} MB {given_back - cancelled:.0f} s later")
    assert "Traceback" not in connect.output
    assert left <= full / 100
    for name in ("web", "workers"):
        assert large[name] < MOST_GROWTH * small[name]
        assert huge_mail[name] < small[name] + MOST_FOR_A_HUGE_MAIL


def write(folder, size, line=0):
    """Auto-replies with a photo, which a filter drops, and now and then a question for the agent."""
    heavy = eml("I am away.", subject="NUMBER", attach=PHOTO, Auto_Submitted="auto-replied")
    with (folder / "old.mbox").open("wb") as file:
        if line:
            file.writelines([SEPARATOR, eml("One line follows."), *[b"x" * MB] * (line // MB), b"\n"])
        for number in range(size // len(heavy) + 1):
            if number % 50 == 0:
                file.write(mbox(eml("Do you sell paddles?")))
            file.writelines([SEPARATOR, heavy.replace(b"NUMBER", b"%d" % number, 1), b"\n"])
    return folder / "old.mbox"


@contextmanager
def signed_in(connect, user):
    session, token = as_user(user).cookies["sessionid"].value, "t" * 32
    headers = {"Cookie": f"sessionid={session}; csrftoken={token}", "X-CSRFToken": token}
    with httpx2.Client(base_url=connect.url, headers=headers, timeout=300) as web:
        yield web


def upload(web, path):
    """As the page's script does it."""
    urls = web.post("/rehearsals/", data={"listing": json.dumps([[path.name, path.stat().st_size]])}).json()
    with path.open("rb") as file:
        while piece := file.read(urls["piece"]):
            assert (
                web.post(urls["upload"], params={"at": file.tell() - len(piece)}, content=piece).json() == {}
            )
    path.unlink()
    return Rehearsal.objects.latest("created_at")


def until_past(rehearsal, per_cent):
    for step in range(10, per_cent + 1, 10):
        eventually(lambda step=step: time.sleep(0.2) or fresh(rehearsal).per_cent >= step)
    if per_cent == 100:
        eventually(lambda: fresh(rehearsal).state == "done")
    return rehearsal


@contextmanager
def peaks(connect):
    """The most private memory of the web process, and of any one of the workers' processes."""
    most, stop = Counter(), threading.Event()
    watched = {"web": [child(connect, "web")], "workers": child(connect, "workers").children(recursive=True)}

    def watch():
        while not stop.wait(0.02):
            for name, processes in watched.items():
                with suppress(psutil.NoSuchProcess):
                    sizes = (process.memory_info() for process in processes)
                    most[name] = max(most[name], *(size.rss - size.shared for size in sizes))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield most
    finally:
        stop.set()
        watcher.join()


def space():
    """Less the index of the large values, about 1%, whose pages Postgres reuses and never gives back."""
    size = "pg_total_relation_size(oid) - pg_indexes_size(reltoastrelid)"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {size} FROM pg_class WHERE relname = %s", [Chunk._meta.db_table])
        return cursor.fetchone()[0]
