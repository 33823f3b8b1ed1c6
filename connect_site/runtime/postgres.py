"""The embedded Postgres. The first command to need it starts it, and the last one to finish stops it."""

import fcntl
import hashlib
import os
import pwd
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import psutil
import psycopg

from connect_site.errors import SetupError
from connect_site.home import home_dir
from connect_site.locks import file_lock, try_lock
from connect_site.runtime.programs import MAJOR_VERSION, postgres_programs

NAME = "connect"  # Of the database and of its owner.
START_SECONDS = 120  # Long enough for crash recovery.
STOP_SECONDS = 60


def is_embedded() -> bool:
    return not os.environ.get("DATABASE_URL")


def connection_settings() -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": NAME,
        "USER": NAME,
        "HOST": str(_sockets()),
        "PORT": 5432,
    }


def available() -> AbstractContextManager[None]:
    """Keeps the embedded database running, if that is the one in use."""
    return running() if is_embedded() else nullcontext()


@contextmanager
def running() -> Iterator[None]:
    with (home_dir() / "postgres.users").open("a") as users:
        with _turn():
            fcntl.flock(users, fcntl.LOCK_SH)
        try:
            ensure_started()
            yield
        finally:
            with _turn():
                if try_lock(users):
                    _stop()
                fcntl.flock(users, fcntl.LOCK_UN)


def ensure_started() -> None:
    with _turn():
        if not _data().exists():
            _create()
        server = _server() or _start()
        deadline = time.monotonic() + START_SECONDS
        while not _answers():
            if not _is_alive(server) or time.monotonic() > deadline:
                raise SetupError(f"Postgres did not start. The end of {_log()} says:\n{_log_tail()}")
            time.sleep(0.05)


def is_started() -> bool:
    return _server() is not None


def major_version() -> int:
    """A data folder opens only with the major version that made it, so it keeps that one for ever."""
    if not _data().exists():
        return MAJOR_VERSION
    with suppress(FileNotFoundError):
        if major := _first_number(_data() / "PG_VERSION"):
            return major
    raise SetupError(
        f"{_data()} is damaged: its PG_VERSION names no version. Restore a backup in a new home."
    )


def _create() -> None:
    fresh = _data().with_suffix(".new")  # Renamed when whole, so that an interrupted start leaves no half.
    shutil.rmtree(fresh, ignore_errors=True)
    _make_private(fresh)
    options = [f"--username={NAME}", "--encoding=UTF8", "--locale=C", "--auth=reject", "--no-instructions"]
    if _spawn("initdb", fresh, *options, "--locale-provider=builtin", "--builtin-locale=C.UTF-8").wait():
        raise SetupError(f"Could not create the database. The end of {_log()} says:\n{_log_tail()}")
    fresh.rename(_data())


def _start() -> psutil.Process:
    _make_private(_sockets())
    for stale in (_data() / "postmaster.pid", *_sockets().glob("*.lock")):
        if stale.exists() and not _is_postgres(_first_number(stale)):
            stale.unlink()  # After a reboot its number may be a stranger's, which would stop Postgres.
    # No TCP and no password: only the user who runs Connect gets in, through a socket.
    (_data() / "pg_hba.conf").write_text(f"local all {NAME} peer map=owner\n")
    (_data() / "pg_ident.conf").write_text(f'owner "{pwd.getpwuid(os.geteuid()).pw_name}" {NAME}\n')
    options = ["--listen_addresses=", "--port=5432", "--max_connections=200", "--jit=off"]
    # The workers already fill the cores, and a search in parallel took half as much processor time again.
    options.append("--max_parallel_workers_per_gather=0")
    # The default is for spinning disks, and makes a search read every Fact's row in place of one index.
    options.append("--random_page_cost=1.1")
    return _spawn("postgres", _data(), f"--unix_socket_directories={_sockets()}", *options)


def _stop() -> None:
    if server := _server():
        server.send_signal(signal.SIGINT)  # A fast shutdown: rolls back, checkpoints, exits.
        deadline = time.monotonic() + STOP_SECONDS
        while _is_alive(server) and time.monotonic() < deadline:
            time.sleep(0.02)
    with suppress(OSError):
        _sockets().rmdir()


def _spawn(program: str, folder: Path, *options: str) -> psutil.Popen:
    path = postgres_programs(major_version()) / program
    identity: dict[str, Any] = {}
    data = str(folder)
    if os.geteuid() == 0:
        identity = {"user": _account().pw_uid, "group": _account().pw_gid, "extra_groups": []}
        if Path("/proc/self/cwd").exists():
            data = "/proc/self/cwd"  # Reaches the folder without the right to walk through root's home.
    with _log().open("a") as log:
        return psutil.Popen(
            [path, "-D", data, *options],
            cwd=folder,
            env={"PATH": os.defpath, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl-C reaches Connect alone, which stops Postgres last.
            **identity,
        )


def _answers() -> bool:
    try:
        with psycopg.connect(
            host=str(_sockets()), port=5432, user=NAME, dbname="postgres", autocommit=True
        ) as db:
            if not db.execute("SELECT 1 FROM pg_database WHERE datname = %s", [NAME]).fetchone():
                db.execute(f'CREATE DATABASE "{NAME}"')
    except psycopg.OperationalError:
        return False
    return True


def _server() -> psutil.Process | None:
    with suppress(FileNotFoundError, psutil.Error):
        pid = _first_number(_data() / "postmaster.pid")
        if _is_postgres(pid):
            return psutil.Process(pid)
    return None


def _is_postgres(pid: int) -> bool:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if _is_alive(process) and process.name() == "postgres":
            with suppress(psutil.AccessDenied):  # In a container, even root may not look.
                return Path(process.cwd()) == _data()
            return process.uids().real == _account().pw_uid
    return False


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.TimeoutExpired):
        process.wait(0)  # Collects it, if it was our child.
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _first_number(path: Path) -> int:
    line = path.read_text().partition("\n")[0]
    return int(line) if line.isdecimal() else 0


def _make_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.is_symlink() or folder.stat().st_uid not in (os.geteuid(), _account().pw_uid):
        raise SetupError(f"{folder} belongs to another user. Remove it, or set DATABASE_URL.")
    os.chown(folder, _account().pw_uid, -1)


def _account() -> pwd.struct_passwd:
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())


def _sockets() -> Path:
    # Not in the home, because a socket's path is at most 107 bytes.
    return Path("/tmp") / f"connect-{hashlib.sha256(bytes(home_dir())).hexdigest()[:16]}"


def _turn() -> AbstractContextManager[None]:
    return file_lock(home_dir() / "postgres.lock")


def _data() -> Path:
    return home_dir() / "postgres"


def _log() -> Path:
    return home_dir() / "postgres.log"


def _log_tail() -> str:
    return "\n".join(_log().read_text(errors="replace").splitlines()[-6:])
