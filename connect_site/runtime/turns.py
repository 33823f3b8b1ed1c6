from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def turn(key: str) -> Iterator[bool]:
    """Whether we alone, of all machines, have `key`. The lock is the connection's, so it dies with us."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", [key])
        (ours,) = cursor.fetchone()
        try:
            yield ours
        finally:
            if ours:
                cursor.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [key])
