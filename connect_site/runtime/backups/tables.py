"""What Postgres and the migrations say of Connect's tables."""

from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

# So that neither server's own settings change the text of a value, or cut a long copy short.
SETTINGS = """
    SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL bytea_output = hex;
    SET LOCAL extra_float_digits = 3; SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0;
    SET LOCAL idle_in_transaction_session_timeout = 0
"""
quoted = connection.ops.quote_name


def query(statement: str, *values: Any) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


def ours(loader: MigrationLoader) -> list[str]:
    """The tables that the applied migrations have made, which may be fewer than this release has."""
    state = loader.project_state([key for key in loader.applied_migrations if key in loader.graph.nodes])
    models: list[Any] = [*state.apps.get_models(include_auto_created=True), MigrationRecorder.Migration]
    return sorted({model._meta.db_table for model in models} & present())


def present() -> set[str]:
    """Anybody's, apart from an extension's."""
    rows = query(
        "SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace"
        " WHERE nspname = current_schema() AND relkind IN ('r', 'p')"
        " AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')"
    )
    return {name for (name,) in rows}


def columns(table: str) -> list[str]:
    """Without the generated ones, which Postgres works out again."""
    rows = query(
        "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass"
        " AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum",
        quoted(table),
    )
    return [name for (name,) in rows]


def are_in_use() -> bool:
    """Whether anybody has got further than the first-run link."""
    tables = {"workspaces_user", "workspaces_workspace"} & present()
    return any(query(f"SELECT 1 FROM {table} LIMIT 1") for table in tables)
