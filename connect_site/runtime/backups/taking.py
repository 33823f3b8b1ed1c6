"""Writes one snapshot of the database, and the secret, while Connect goes on working."""

from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import psycopg
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader

from connect_site import home
from connect_site.errors import SetupError
from connect_site.runtime import schema, secret
from connect_site.runtime.backups import archive, tables
from connect_site.runtime.backups.archive import Manifest, Table
from connect_site.runtime.backups.tables import query, quoted


def take(path: Path) -> Manifest:
    """It migrates nothing, so a backup can still be had between installing a release and starting it."""
    schema.connect()
    try:
        # Before the snapshot, in which a table that a migration then rewrote would look empty.
        query("SELECT pg_advisory_lock_shared(%s)", schema.MIGRATION_LOCK)
        with transaction.atomic():
            query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            query(tables.SETTINGS)
            return _write_snapshot(path)
    except (DatabaseError, psycopg.Error) as error:
        raise SetupError(f"The database failed, so no backup was written. {error}") from error
    finally:
        connection.close()  # Frees the lock.


def _write_snapshot(path: Path) -> Manifest:
    loader = MigrationLoader(connection)
    schema.refuse_newer(loader)
    if not tables.are_in_use():  # Or a nightly job with the wrong home would replace a good backup.
        raise SetupError("There is nothing to back up here. Check CONNECT_HOME and DATABASE_URL.")
    if not secret.matches():
        raise secret.mismatch()
    [(taken_at, postgres)] = query("SELECT now(), current_setting('server_version')")
    manifest = Manifest(
        connect=version(home.APP_NAME),
        postgres=postgres,
        taken_at=taken_at,
        migrations=sorted(loader.applied_migrations),
    )
    with archive.writing(path) as file:
        line = f"{secret.in_use().joined()}\n".encode()
        manifest.sha256[archive.SECRET] = archive.add(file, archive.SECRET, [line])
        for table in tables.ours(loader):
            _write_table(file, table, manifest)
        archive.add(file, archive.MANIFEST, [manifest.model_dump_json(indent=1).encode()])
    return manifest


def _write_table(file: ZipFile, table: str, manifest: Manifest) -> None:
    columns, member = tables.columns(table), archive.member_for(table)
    with connection.cursor() as cursor:
        with cursor.copy(f"COPY {quoted(table)} ({', '.join(map(quoted, columns))}) TO STDOUT") as rows:
            manifest.sha256[member] = archive.add(file, member, rows)
        count = cursor.rowcount
    numbered = query(
        "SELECT name, pg_sequence_last_value(pg_get_serial_sequence(%s, name))"
        " FROM unnest(%s::text[]) AS name",
        quoted(table),
        columns,
    )
    sequences = {column: last for column, last in numbered if last is not None}
    manifest.tables[table] = Table(columns=columns, rows=count, sequences=sequences)
