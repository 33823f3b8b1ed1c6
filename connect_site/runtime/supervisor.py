"""Runs Connect's processes, restarts one that dies, and stops them all on a signal."""

import ctypes
import http.client
import os
import select
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from django.conf import settings
from django.db import connection

from connect_site.errors import SetupError
from connect_site.runtime import postgres
from connect_site.runtime.signals import READY_PIPE, stop_on_signal

PARTS = ("web", "workers", "fetcher")
STOP_SECONDS = 12
STEADY_SECONDS = 30  # A child that lived this long is restarted at once; others wait longer each time.
PR_SET_PDEATHSIG = 1
# Otherwise glibc gives each thread that runs a model a heap of its own, of which it keeps up to 64 MB.
ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}


def supervise(commands: Sequence[str], *, on_ready: Callable[[], None]) -> None:
    stop = stop_on_signal()
    heard, pipe = os.pipe()
    children = [Child(command, pipe) for command in commands]
    ready = False
    connection.close()
    try:
        while not stop.wait(0.2):
            if postgres.is_embedded() and not postgres.is_started():
                _restart_postgres()
            for child in children:
                child.keep_running()
            if not ready and _are_ready(commands, heard):
                ready = True
                on_ready()
                connection.close()
    finally:
        _say("Stopping.")
        for child in children:
            child.ask_to_stop()
        deadline = time.monotonic() + STOP_SECONDS
        for child in children:
            child.end(deadline)


def check_port() -> None:
    family = socket.AF_INET6 if ":" in settings.CONNECT_HOST else socket.AF_INET
    try:
        socket.create_server((settings.CONNECT_HOST, settings.CONNECT_PORT), family=family).close()
    except OSError as error:
        raise SetupError(
            f"Cannot listen on {settings.CONNECT_HOST} port {settings.CONNECT_PORT}: "
            f"{os.strerror(error.errno) if error.errno and error.errno > 0 else error}. "
            "Stop what is using it, or set CONNECT_PORT."
        ) from error


class Child:
    """A management command in a process group of its own, so that whatever it forked can be ended too."""

    def __init__(self, command: str, pipe: int) -> None:
        self.command, self.pipe = command, pipe
        self.process: subprocess.Popen[bytes] | None = None
        self.start_at = self.pause = 0.0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self.process and (status := self.process.poll()) is not None:
            self.end(now)
            self.pause = (
                0.5 if now - self.start_at > STEADY_SECONDS else min(2 * self.pause + 0.5, STEADY_SECONDS)
            )
            self.start_at = now + self.pause
            _say(f"The {self.command} process ended with status {status}. Restarting it in {self.pause:g} s.")
        if not self.process and now >= self.start_at:
            self.start_at = now
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "connect_site", self.command],
                env={**ONE_HEAP, **os.environ, READY_PIPE: str(self.pipe)},
                pass_fds=[self.pipe],
                stdin=subprocess.DEVNULL,
                start_new_session=True,
                preexec_fn=_stop_with_parent,
            )

    def ask_to_stop(self) -> None:
        if self.process:
            self.process.terminate()  # The parent alone: django-q winds its own workers down.

    def end(self, deadline: float) -> None:
        if self.process:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(max(deadline - time.monotonic(), 0))
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


def _stop_with_parent() -> None:
    if sys.platform == "linux":  # Covers a supervisor that is killed outright.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


def _restart_postgres() -> None:
    _say("Postgres has stopped. Restarting it.")
    try:
        postgres.ensure_started()
    except SetupError as error:  # The old server's processes may not have gone yet.
        _say(str(error))
        time.sleep(1)


def _are_ready(commands: Sequence[str], heard: int) -> bool:
    if "workers" in commands and not select.select([heard], [], [], 0)[0]:
        return False
    return "web" not in commands or _web_answers()


def _web_answers() -> bool:
    try:
        with closing(http.client.HTTPConnection(_reachable_host(), settings.CONNECT_PORT, timeout=2)) as web:
            web.request("GET", "/healthz", headers={"Host": "localhost"})
            return bool(web.getresponse().status)  # A 503 too: the workers may be another machine's.
    except (OSError, http.client.HTTPException):
        return False


def _reachable_host() -> str:
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.CONNECT_HOST, settings.CONNECT_HOST)


def _say(words: str) -> None:
    with suppress(OSError):  # The terminal may have closed, and we must still stop the children.
        print(words, file=sys.stderr, flush=True)
