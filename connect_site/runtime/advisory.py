"""Locks by name that every machine sees. They are the connection's, so a process that dies lets go."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import InterfaceError, OperationalError, connection


def lock_until_commit(name: str) -> None:
    _call("pg_advisory_xact_lock", name)


@contextmanager
def locked(name: str) -> Iterator[None]:
    """Waits for its turn, with no transaction open."""
    _call("pg_advisory_lock", name)
    try:
        yield
    finally:
        unlock(name)


@contextmanager
def locked_if_free(name: str) -> Iterator[bool]:
    ours = try_lock(name)
    try:
        yield ours
    finally:
        if ours:
            unlock(name)


def try_lock(name: str) -> bool:
    return _call("pg_try_advisory_lock", name)


def unlock(name: str) -> None:
    with suppress(OperationalError, InterfaceError):  # Then it went with the connection.
        _call("pg_advisory_unlock", name)


def _call(function: str, name: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
        return bool(cursor.fetchone()[0])
