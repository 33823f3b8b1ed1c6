"""Connect as its users start it: a real `connect-mail` process."""

import http.client
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import psutil
from django.db import connection

COMMAND = str(Path(sys.executable).parent / "connect-mail")
PATIENCE_SECONDS = 180  # Only how long a broken test takes to fail.


def eventually(look, what=""):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := look()):
        assert time.monotonic() < deadline, f"Never happened: {what or look}"
        time.sleep(0.05)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def database_url():
    database = connection.settings_dict
    return f"postgres://{database['USER']}@{quote(database['HOST'], safe='')}/{database['NAME']}"


def run(*args, **environment):
    env = os.environ | environment
    return subprocess.run([COMMAND, *map(str, args)], env=env, capture_output=True, text=True, timeout=300)


class Running:
    def __init__(self, command, log, environment):
        self.port, self.log = free_port(), log
        self.url = f"http://127.0.0.1:{self.port}"
        env = os.environ | {"CONNECT_PORT": str(self.port), "CONNECT_WORKERS": "2"} | environment
        with log.open("w") as file:
            self.process = subprocess.Popen([COMMAND, *command.split()], env=env, stdout=file, stderr=file)

    @property
    def output(self):
        return self.log.read_text()

    def health(self):
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as web:
                web.request("GET", "/healthz")
                response = web.getresponse()
                return response.status, response.read().decode().strip()
        except OSError:
            return None, ""

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_SECONDS)


def child(running, command):
    for one in psutil.Process(running.process.pid).children():
        with suppress(psutil.NoSuchProcess):  # It may be one that was just killed.
            if command in (one.name(), *one.cmdline()[-1:]):
                return one
    return None


@contextmanager
def started(command, log, **environment):
    running = Running(command, log, environment)
    try:
        eventually(
            lambda: "Ctrl-C" in running.output or running.process.poll() is not None, "Connect is ready"
        )
        assert running.process.poll() is None, running.output
        yield running
    finally:
        running.stop()
        print(running.output)
