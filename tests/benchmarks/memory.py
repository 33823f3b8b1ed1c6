"""The memory of a running Connect with its Postgres, as PSS."""

from collections import Counter, defaultdict
from contextlib import suppress

import psutil
from django.db import connection

GB = 1e9


def memory_of(connect):
    return pss([*family(psutil.Process(connect.process.pid)), *family(postgres())])


def postgres():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        return psutil.Process(cursor.fetchone()[0]).parent()


def family(process):
    return [process, *process.children(recursive=True)]


def pss(processes):
    """The benchmark maps the same models and libraries, and must not take a share of them off the total.

    So a file counts for at least as much of it as any one of the processes holds.
    """
    shares, most = Counter(), defaultdict(int)
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            for mapped in process.memory_maps():
                shares[mapped.path] += mapped.pss
                most[mapped.path] = max(most[mapped.path], mapped.rss)
    return sum(max(shares[path], most[path]) for path in shares)
