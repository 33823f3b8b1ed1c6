"""How much ordinary mail the workers of all machines take up at once.

The other workers stand by, so that a flood that waits on a slow chat model holds up neither sending, nor
urgent mail, nor another workspace.
"""

from django.db import connection

LOCKS = 0x706C6163  # Each group of workers holds one of these, whose second half is its number of places.
MOST_STANDING_BY = 2


def places_among(workers: int) -> int:
    return workers - min(MOST_STANDING_BY, workers // 3)


def announce_places(workers: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock_shared(%s::int, %s::int)", [LOCKS, places_among(workers)])


def places() -> int | None:
    """None while no group runs."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT sum(objid::int) FROM pg_locks JOIN pg_database ON oid = database"
            " WHERE datname = current_database() AND locktype = 'advisory' AND classid = %s AND objsubid = 2",
            [LOCKS],
        )
        return cursor.fetchone()[0]
