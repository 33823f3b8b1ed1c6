from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

WORKERS_LOCK = 0x776F726B  # Each running group of workers holds this, shared; Postgres frees it if they die.


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    cause = _ailment()
    response = HttpResponse(f"{cause or 'ok'}\n", status=503 if cause else 200, content_type="text/plain")
    response._has_been_logged = True  # type: ignore[attr-defined]  # A 503 here is an answer, not an error.
    return response


def announce_workers() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock_shared(%s)", [WORKERS_LOCK])


def workers_are_alive() -> bool:
    return worker_groups() > 0


def worker_groups() -> int:
    return held_locks().count(WORKERS_LOCK)


def held_locks() -> list[int]:
    """The keys of this database's advisory locks, once for each holder, on whatever machine it runs."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT classid::bigint << 32 | objid::bigint FROM pg_locks"
            " JOIN pg_database ON oid = database AND datname = current_database()"
            " WHERE locktype = 'advisory' AND objsubid = 1 AND granted"
        )
        return [key for (key,) in cursor.fetchall()]


def _ailment() -> str:
    try:
        return "" if workers_are_alive() else "No workers are running."
    except Error:
        return "The database does not answer."
