from django.db import connection, transaction

KEPT = {"auth_permission", "django_content_type"}  # A running server remembers their ids.


def empty_tables():
    """In place of Django's flush, whose TRUNCATE is slow and would deadlock with a running server."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")  # No triggers, and so any order.
        tables = set(connection.introspection.django_table_names(only_existing=True)) - KEPT
        cursor.execute(";".join(f'DELETE FROM "{table}"' for table in sorted(tables)))
        cursor.execute("SELECT pg_advisory_unlock_all(); UNLISTEN *")
