"""What a running Connect and its Postgres have used so far."""

from contextlib import suppress
from typing import NamedTuple

import psutil
from django.db import connection

from tests.benchmarks.memory import family, postgres


class Cost(NamedTuple):
    connect_seconds: float
    postgres_seconds: float
    stored_bytes: float
    logged_bytes: float

    def each(self, count, *, since):
        return Cost(*((now - before) / count for now, before in zip(self, since, strict=True)))

    def __str__(self):
        return (
            f"{self.connect_seconds:.2f} core-seconds of Connect, {self.postgres_seconds:.2f} of Postgres, "
            f"{self.stored_bytes / 1000:.0f} kB stored, {self.logged_bytes / 1000:.0f} kB of write-ahead log"
        )


def cost_of(connect):
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database()), pg_current_wal_lsn() - '0/0'")
        stored, logged = cursor.fetchone()
    return Cost(
        core_seconds(psutil.Process(connect.process.pid)), core_seconds(postgres()), stored, int(logged)
    )


def core_seconds(root):
    seconds = 0
    for process in family(root):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])  # Its own, and its ended children's.
    return seconds
