import os
import signal
import socket
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.support.running import child, eventually, free_port, run, started

MAKE = "print(Workspace.objects.get_or_create(name='Tern', slug='tern')[1])"  # Whether it is new.


def alive(processes):
    found = []
    for one in processes:
        with suppress(psutil.NoSuchProcess):
            if one.is_running() and one.status() != psutil.STATUS_ZOMBIE:
                found.append(one)
    return found


def test_connect_outlives_its_processes_stops_on_a_signal_and_keeps_its_data(tmp_path):
    home = {"CONNECT_HOME": str(tmp_path / ("a-long-name-" * 10))}  # Longer than a socket's path may be.
    with started("serve", tmp_path / "first.log", **home) as first:
        assert first.health() == (200, "ok")
        assert run("shell", "-v0", "-c", MAKE, **home).stdout.strip() == "True"

        workers = child(first, "workers")
        workers.children(recursive=True)[1].kill()  # An idle worker, which would wedge the rest.
        eventually(lambda: first.health() == (503, "No workers are running."))
        for victim in ("web", "fetcher", "postgres"):
            child(first, victim).kill()
        eventually(lambda: first.health() == (200, "ok") and child(first, "fetcher"))
        assert child(first, "workers") != workers

        family = psutil.Process(first.process.pid).children(recursive=True)
        assert first.stop(signal.SIGINT) == 0
        assert alive(family) == []

    with started("serve", tmp_path / "second.log", **home) as again:
        assert run("shell", "-v0", "-c", MAKE, **home).stdout.strip() == "False"
        family = psutil.Process(again.process.pid).children(recursive=True)
        again.process.kill()
        eventually(lambda: not alive(family), "the children stop when the supervisor is killed")


def test_secrets_are_made_once_and_only_their_owner_reads_them(tmp_path):
    assert run("check", CONNECT_HOME=str(tmp_path)).returncode == 0
    secrets = {file: file.read_text() for file in (tmp_path / "secrets").iterdir()}
    run("check", CONNECT_HOME=str(tmp_path))
    assert len(set(secrets.values())) == 2
    assert {file: file.read_text() for file in secrets} == secrets
    assert {stat.S_IMODE(file.stat().st_mode) for file in secrets} == {0o600}


@pytest.mark.parametrize(
    ("environment", "words"),
    [
        ({"CONNECT_PORT": "eighty"}, "CONNECT_PORT must be a whole number"),
        ({"DATABASE_URL": "mysql://db/connect"}, "DATABASE_URL must look like"),
        ({"DATABASE_URL": "postgres://connect@%2Fno%2Fsuch%2Ffolder/connect"}, "Cannot reach the database"),
        ({"CONNECT_HOME": os.devnull + "/home"}, "Set CONNECT_HOME to a writable folder"),
    ],
)
def test_a_bad_setting_is_named_without_a_traceback(environment, words):
    done = run("serve", **environment)
    assert done.returncode == 1
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("serve", CONNECT_HOME=str(tmp_path), CONNECT_PORT=str(taken.getsockname()[1]))
    assert "Address already in use. Stop what is using it, or set CONNECT_PORT." in done.stderr
    assert not (tmp_path / "postgres" / "postmaster.pid").exists()


def test_a_failed_download_says_how_to_go_on_offline(tmp_path):
    nobody_home = f"http://127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory(dir="/tmp") as cache:
        Path(cache).chmod(0o755)  # Or root would use its own cache, which is full.
        offline = {"HTTPS_PROXY": nobody_home, "https_proxy": nobody_home, "NO_PROXY": "", "no_proxy": ""}
        done = run("serve", CONNECT_HOME=str(tmp_path), CONNECT_CACHE=cache, **offline)
    assert "Could not download Postgres from conda-forge" in done.stderr
    assert "To go on offline, set DATABASE_URL" in done.stderr
