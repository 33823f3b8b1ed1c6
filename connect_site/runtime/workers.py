"""A django-q cluster, the sweeps that recover what a dead worker left, and the Assistant beside them."""

import gc
import logging
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil
from django.conf import settings
from django.db import Error, connection
from django.utils.module_loading import import_string
from django_q.cluster import get_mp_context

from connect_site.runtime.advisory import locked_if_free
from connect_site.runtime.cluster import Guard
from connect_site.runtime.health import announce_workers
from connect_site.runtime.places import announce_places
from connect_site.runtime.signals import say_ready

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 3
FINISH_SECONDS = 8  # How long a task in hand may go on once we are asked to stop.


def run(stop: threading.Event) -> None:
    import_string(settings.CONNECT_WARM_UP)()
    sweeps = [import_string(name) for name in settings.CONNECT_SWEEPS]
    connection.close()
    connection.settings_dict["CONN_MAX_AGE"] = 600
    gc.freeze()  # Or each worker's collector writes to, and so copies, all that they share.
    context = get_mp_context()
    stopping, started = context.Event(), context.Event()
    guard = context.Process(target=Guard, args=(stopping, started, uuid.uuid4()))
    guard.start()
    ending = threading.Event()
    beside = threading.Thread(
        target=import_string(settings.CONNECT_BESIDE_WORKERS), args=(ending,), daemon=True
    )
    beside.start()  # Only after the fork, which would copy any lock that a thread held.
    swept = 0.0
    while guard.is_alive() and not stopping.is_set() and not stop.wait(0.2):
        if started.is_set() and time.monotonic() - swept > SWEEP_SECONDS:
            _sweep(sweeps)
            swept = time.monotonic()
    connection.close()
    ending.set()
    cluster = psutil.Process().children(recursive=True)
    if guard.is_alive():
        stopping.set()
        guard.join(FINISH_SECONDS)
    for process in cluster:
        with suppress(psutil.Error):
            process.kill()
    beside.join(FINISH_SECONDS)


def _sweep(sweeps: list[Callable[[], None]]) -> None:
    with _surviving("Sweeping"):
        announce_workers()
        announce_places(settings.CONNECT_WORKERS)
        say_ready()
        with locked_if_free("sweeps") as ours:  # One machine at a time.
            for sweep in sweeps if ours else ():
                with _surviving(sweep.__module__):
                    sweep()


@contextmanager
def _surviving(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        logger.error("%s failed: %s", what, type(error).__name__, exc_info=not isinstance(error, Error))
        if connection.connection and not connection.is_usable():
            connection.close()
