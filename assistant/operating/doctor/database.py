from contextlib import ExitStack
from typing import Any

from cryptography.fernet import InvalidToken
from django.apps import apps
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from assistant.operating.doctor.findings import Findings, ok, problem
from connect_site.errors import SetupError
from connect_site.home import home_dir
from connect_site.runtime import postgres, schema, secret
from connect_site.runtime.schema import OLDEST_PGVECTOR, OLDEST_POSTGRES
from connect_site.workspaces.fields import SecretField

CONNECT_SECONDS = 10
FULL_SHARE = 0.8


def reach(stack: ExitStack) -> Findings:
    """An embedded database that exists is kept running until `stack` closes."""
    embedded = postgres.is_embedded()
    if embedded and not (home_dir() / "postgres").exists():
        yield problem(
            f"There is none in {home_dir()}.",
            "Set CONNECT_HOME or DATABASE_URL as the server has it. `connect-mail serve` makes a new one.",
        )
        return
    connection.settings_dict["OPTIONS"].setdefault("connect_timeout", CONNECT_SECONDS)
    try:
        stack.enter_context(postgres.available())
        connection.ensure_connection()
    except (OperationalError, SetupError) as error:
        fix = (
            f"See {home_dir() / 'postgres.log'}."
            if embedded
            else "Check DATABASE_URL, and that Postgres runs."
        )
        yield problem(f"It does not answer. {error}", fix)
    else:
        yield ok("The embedded one answers." if embedded else "The one at DATABASE_URL answers.")


def versions() -> Findings:
    major, vector = _row(
        "SELECT current_setting('server_version_num')::int / 10000, (SELECT"
        " coalesce(installed_version, default_version) FROM pg_available_extensions WHERE name = 'vector')"
    )
    words = f"Version {major}, with {f'pgvector {vector}' if vector else 'no pgvector'}."
    if major < OLDEST_POSTGRES:
        yield problem(words, f"Upgrade to Postgres {OLDEST_POSTGRES} or newer.")
    elif not vector or tuple(map(int, vector.split(".")[:2])) < OLDEST_PGVECTOR:
        yield problem(words, "Install pgvector {}.{} or newer on that server.".format(*OLDEST_PGVECTOR))
    else:
        yield ok(words)


def connections() -> Findings:
    used, most = _row(
        "SELECT sum(numbackends), current_setting('max_connections')::int FROM pg_stat_database"
    )
    words = f"{used} of {most} are in use."
    yield ok(words) if used < FULL_SHARE * most else problem(words, "Raise max_connections in Postgres.")


def migrations() -> Findings:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if schema.unknown(loader, loader.applied_migrations):
        yield problem("A newer version of Connect has used this database.", "Install that version here.")
    elif plan := executor.migration_plan(loader.graph.leaf_nodes()):
        yield problem(
            f"{len(plan)} not applied.", "Start or restart `connect-mail serve`, which applies them."
        )
    else:
        yield ok("All are applied.")


def secrets() -> Findings:
    if not secret.matches():
        yield problem(str(secret.mismatch()))
        return
    count, unreadable = 0, []
    for model in apps.get_models():
        for name in (field.name for field in model._meta.fields if isinstance(field, SecretField)):
            try:
                count += sum(map(bool, model._default_manager.values_list(name, flat=True).iterator()))
            except InvalidToken:
                unreadable.append(f"{model._meta.verbose_name} {name.replace('_', ' ')}")
    if unreadable:
        yield problem(
            f"This machine's key does not open: {', '.join(unreadable)}.",
            "Give it the secret that this database was used with. See docs/backup.md.",
        )
    else:
        yield ok(f"All that are stored ({count}) can be decrypted.")


def _row(query: str) -> tuple[Any, ...]:
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()
