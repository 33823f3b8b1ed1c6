"""Backups, as rows and not as a pg_dump: the migrations make the tables, so any Postgres will take them."""
