"""Keeps the database's tables and this release's code in step."""

from collections.abc import Iterable

from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from connect_site.errors import SetupError

MIGRATION_LOCK = 0x636F6E6E  # Any number that every Connect process agrees on.
OLDEST_POSTGRES = 15
OLDEST_PGVECTOR = (0, 7)


def migrate() -> None:
    """Brings the database up to date. Of several processes that start together, one does the work."""
    connect()
    try:
        if _is_behind():  # Asked before the lock too, so that a long backup keeps no process from starting.
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            if _is_behind():
                prepare_server()
                call_command("migrate", verbosity=0, skip_checks=True)
    finally:
        connection.close()  # Frees the lock.


def connect() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise SetupError(f"Cannot reach the database. Check DATABASE_URL. {error}") from error


def refuse_newer(loader: MigrationLoader) -> None:
    if names := unknown(loader, loader.applied_migrations):
        raise SetupError(
            f"A newer Connect has changed this database: this one does not know its migration {names[0]}. "
            "Upgrade Connect, or restore a backup from before the upgrade into an empty home or database."
        )


def unknown(loader: MigrationLoader, migrations: Iterable[tuple[str, str]]) -> list[str]:
    """Those of the migrations that this release does not have."""
    replaced = {key for migration in loader.disk_migrations.values() for key in migration.replaces}
    return sorted(".".join(key) for key in set(migrations) - set(loader.disk_migrations) - replaced)


def prepare_server() -> None:
    """Names what an outside Postgres lacks, before a migration trips over it."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'),"
            " coalesce(has_schema_privilege(current_schema(), 'CREATE'), false),"
            " (SELECT coalesce(installed_version, default_version) FROM pg_available_extensions"
            "  WHERE name = 'vector')"
        )
        major, encoding, may_create, pgvector = cursor.fetchone()
        if major < OLDEST_POSTGRES:
            raise SetupError(f"DATABASE_URL names a Postgres {major}. Use {OLDEST_POSTGRES} or newer.")
        if encoding != "UTF8":
            raise SetupError(f"The database at DATABASE_URL is in {encoding}. Create one in UTF8.")
        if not may_create:
            raise SetupError("The user in DATABASE_URL may not create tables. Make it the database's owner.")
        if not pgvector:
            raise SetupError("The Postgres at DATABASE_URL lacks pgvector. Install that extension there.")
        if tuple(map(int, pgvector.split(".")[:2])) < OLDEST_PGVECTOR:
            raise SetupError(f"The Postgres at DATABASE_URL has pgvector {pgvector}. Use 0.7 or newer.")
        try:
            with transaction.atomic():
                cursor.execute("CREATE EXTENSION IF NOT EXISTS vector")
        except DatabaseError as error:
            raise SetupError(
                "The user in DATABASE_URL may not add pgvector. "
                "Have a superuser run `CREATE EXTENSION vector` in that database."
            ) from error


def others_are_connected() -> bool:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = session_user"
            " AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
        )
        return bool(cursor.fetchone())


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    refuse_newer(executor.loader)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
