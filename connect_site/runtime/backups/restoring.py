"""Puts a backup into an empty database, in one transaction."""

import select
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from zipfile import ZipFile

import psycopg
from django.db import DatabaseError, connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Now
from django_q.models import OrmQ

from connect_site import home
from connect_site.errors import SetupError
from connect_site.runtime import pause, postgres, schema, secret
from connect_site.runtime.backups import archive, tables
from connect_site.runtime.backups.archive import Manifest
from connect_site.runtime.backups.tables import query, quoted


def restore(path: Path, *, rewind: Callable[[], None]) -> Manifest:
    """`rewind` deals with the work that the backup caught half done."""
    with archive.reading(path) as (file, manifest):
        if names := schema.unknown(MigrationLoader(None), manifest.migrations):
            raise SetupError(
                f"{path} is from a newer Connect ({manifest.connect}): "
                f"this one does not know its migration {names[0]}. Upgrade Connect first."
            )
        keys = _keys(file, path)
        with postgres.available():
            schema.connect()
            try:
                _restore(file, manifest, keys, rewind)
            except (DatabaseError, psycopg.Error) as error:
                cause = str(error).partition("\n")[0]  # The rest may quote a customer's mail.
                raise SetupError(f"The database failed, so nothing was restored: {cause}") from error
            finally:
                connection.close()
    return manifest


def _keys(file: ZipFile, path: Path) -> home.Keys:
    keys = home.Keys.read(file.read(archive.SECRET).decode(errors="replace"), source=f"The secret in {path}")
    if home.given_keys() not in (None, keys):
        raise SetupError(
            f"{home.secret_source()} is not the secret in this backup. Unset it and restore; "
            "`connect-mail secret` then prints the one to set."
        )
    return keys


def _restore(file: ZipFile, manifest: Manifest, keys: home.Keys, rewind: Callable[[], None]) -> None:
    with ExitStack() as until_committed, transaction.atomic():
        query(tables.SETTINGS)
        if not query("SELECT pg_try_advisory_xact_lock(%s)", schema.MIGRATION_LOCK)[0][0]:
            raise SetupError("Another Connect is migrating, backing up or restoring this database.")
        _make_room()
        schema.prepare_server()
        secret.use(keys)
        _migrate(manifest.migrations)
        _load(file, manifest)
        _migrate(None)
        secret.check()
        pause.begin()
        OrmQ.objects.update(lock=Now())  # The workers that had claimed some of these will never report.
        rewind()
        # Before the commit: a secret without its data does no harm, and data without its secret does.
        until_committed.enter_context(home.keeping(keys))


def _make_room() -> None:
    """Connect's own empty tables may be there, since starting it once makes them."""
    if not (present := tables.present()):
        return
    loader = MigrationLoader(connection)
    if tables.are_in_use() or present - set(tables.ours(loader)):
        raise SetupError(
            f"The database in {home.home_dir()} has data. Set CONNECT_HOME to a new folder first."
            if postgres.is_embedded()
            else "The database at DATABASE_URL has data. Create an empty one, and restore into that."
        )
    if schema.others_are_connected():
        raise SetupError("Something else is using the database. Stop Connect first.")
    names = list(map(quoted, present))
    functions = query(
        "SELECT DISTINCT tgfoid::regprocedure::text FROM pg_trigger"
        " WHERE tgrelid = ANY(%s::regclass[]) AND NOT tgisinternal",
        names,
    )
    query(f"DROP TABLE {', '.join(names)}")
    for (function,) in functions:
        query(f"DROP FUNCTION {function}")


def _migrate(targets: list[tuple[str, str]] | None) -> None:
    """As far as these migrations, or with None all the way."""
    # Postgres will not alter a table while its deferred checks are pending, and no commit comes between.
    executor = MigrationExecutor(connection, lambda *_: connection.check_constraints())
    graph = executor.loader.graph
    plan = executor.migration_plan(graph.leaf_nodes())
    executor.migrate([], [step for step in plan if targets is None or _key(step[0]) in targets])


def _key(migration: Migration) -> tuple[str, str]:
    return migration.app_label, migration.name


def _load(file: ZipFile, manifest: Manifest) -> None:
    made = {table: set(tables.columns(table)) for table in tables.present()}
    saved = {name: set(table.columns) for name, table in manifest.tables.items()}
    if odd := sorted(name for name in made | saved if made.get(name) != saved.get(name)):
        raise SetupError(f"The table {odd[0]} in this backup is not as Connect's migrations make it.")
    for name in manifest.tables:
        # What the triggers work out is in the backup already. A table's owner may do this.
        query(f"ALTER TABLE {quoted(name)} DISABLE TRIGGER USER")
    query(f"TRUNCATE {', '.join(map(quoted, manifest.tables))}")  # Of what the migrations put there.
    for name, table in manifest.tables.items():
        count = _copy(name, table.columns, archive.chunks_of(file, archive.member_for(name)))
        if count != table.rows:
            raise SetupError(f"The table {name} in this backup has {count:,} of its {table.rows:,} rows.")
        for column, last in table.sequences.items():
            query("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", quoted(name), column, last)
        query(f"ANALYZE {quoted(name)}")
    connection.check_constraints()
    for name in manifest.tables:
        query(f"ALTER TABLE {quoted(name)} ENABLE TRIGGER USER")


def _copy(table: str, columns: list[str], chunks: Iterable[bytes]) -> int:
    line = connection.connection.pgconn
    with connection.cursor() as cursor:
        with cursor.copy(f"COPY {quoted(table)} ({', '.join(map(quoted, columns))}) FROM STDIN") as copy:
            for chunk in chunks:
                copy.write(chunk)
                while line.flush():  # Or libpq keeps in memory all that the server has yet to take.
                    select.select([], [line.socket], [], 1)
        return cursor.rowcount
