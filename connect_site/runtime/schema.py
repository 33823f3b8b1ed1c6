from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from connect_site.errors import SetupError

MIGRATION_LOCK = 0x636F6E6E  # Any number that every Connect process agrees on.


def migrate() -> None:
    """Brings the database up to date. Of several processes that start together, one does the work."""
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise SetupError(f"Cannot reach the database. Check DATABASE_URL. {error}") from error
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            cursor.execute("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'")
            if not cursor.fetchone():
                raise SetupError("The Postgres at DATABASE_URL lacks pgvector. Install that extension there.")
            call_command("migrate", verbosity=0, skip_checks=True)
    connection.close()  # Frees the lock.
