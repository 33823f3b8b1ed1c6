"""Further databases on the test run's Postgres, as an operator would bring them."""

from contextlib import contextmanager
from urllib.parse import quote
from uuid import uuid4

import psycopg
from django.db import connection


def connect(name, host=None):
    where = connection.settings_dict
    return psycopg.connect(host=host or where["HOST"], user=where["USER"], dbname=name, autocommit=True)


class Outside:
    def __init__(self, name):
        self.name, where = name, connection.settings_dict
        # The server admits one user, who then acts as the owner.
        self.url = (
            f"postgres://{where['USER']}@{quote(where['HOST'], safe='')}/{name}?options=-crole%3D{name}"
        )

    def ask(self, statement):
        with connect(self.name) as database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else None

    @property
    def tables(self):
        return {name for (name,) in self.ask("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")}


@contextmanager
def outside_database(*, pgvector=True):
    """Empty, and its owner is no superuser."""
    outside = Outside(f"outside_{uuid4().hex}")
    with connect("postgres") as server:
        server.execute(f"CREATE ROLE {outside.name}")
        server.execute(f"CREATE DATABASE {outside.name} OWNER {outside.name}")
        try:
            if pgvector:
                outside.ask("CREATE EXTENSION vector")
            yield outside
        finally:
            server.execute(f"DROP DATABASE {outside.name} WITH (FORCE)")


def every_row(database):
    """By table and key, generated columns included."""
    database.execute("SET TIME ZONE UTC")
    found = {}
    for (table,) in database.execute(
        "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    ).fetchall():
        rows = [row for (row,) in database.execute(f"SELECT to_jsonb(one) FROM {table} AS one")]
        found[table] = {row.get("id", str(row)): row for row in rows}
    return found
