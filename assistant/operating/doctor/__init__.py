"""Examines an installation, whatever state it is in. It migrates and repairs nothing, and sends no mail."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack

from django.db import connection

from assistant.operating.doctor import database, machine, work
from assistant.operating.doctor.findings import Finding, Findings, problem, skipped

ON_THIS_MACHINE = {"Settings": machine.settings, "Home": machine.home, "Models": machine.models}
OF_THE_SERVER = {"Postgres": database.versions, "Connections": database.connections}
OF_THE_ROWS = {
    "Secrets": database.secrets,
    "Workers": work.workers,
    "Fetcher": work.fetcher,
    "Mailbox": work.mailboxes,
    "Chat model": work.chat_models,
    "Backlog": work.backlog,
    "Pause": work.pause,
}

Lines = Iterator[tuple[str, Finding]]


def examine() -> Lines:
    yield from _each(ON_THIS_MACHINE)
    with ExitStack() as stack:
        reached = list(_each({"Database": lambda: database.reach(stack)}))
        yield from reached
        if not _sound(reached):
            yield "The rest", skipped("It needs the database.")
            return
        yield from _each(OF_THE_SERVER)
        migrated = list(_each({"Migrations": database.migrations}))
        yield from migrated
        if _sound(migrated):
            yield from _each(OF_THE_ROWS)
        else:
            yield "The rest", skipped("It needs a database that fits this version of Connect.")
        connection.close()


def _each(examinations: dict[str, Callable[[], Findings]]) -> Lines:
    for topic, examination in examinations.items():
        try:
            for finding in examination():
                yield topic, finding
        except Exception as error:  # One fault must not hide the others.
            yield topic, problem(f"It could not be examined. {str(error) or type(error).__name__}")


def _sound(lines: list[tuple[str, Finding]]) -> bool:
    return not any(finding.is_problem for _, finding in lines)
