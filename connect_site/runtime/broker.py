"""django-q's ORM broker, woken by LISTEN/NOTIFY: 5 ms to pick a task up, where polling took 161 ms."""

import time
from datetime import timedelta
from typing import Any

import psycopg
from django.db import Error, connection
from django.db.models.functions import Now
from django_q.brokers.orm import ORM
from django_q.conf import Conf
from django_q.models import OrmQ

CHANNEL = "connect_tasks"
LOOK_AGAIN_SECONDS = 0.5  # A delayed task falls due without a notification.

# A row's key is empty, or names the task whose wakes it is merged with.
CLAIM = """
    WITH first AS (
        SELECT id, key FROM django_q_ormq WHERE lock <= clock_timestamp()
        ORDER BY lock LIMIT 1 FOR UPDATE SKIP LOCKED
    ), merged AS (
        DELETE FROM django_q_ormq WHERE id IN (
            SELECT other.id FROM django_q_ormq other JOIN first ON first.key = other.key
            WHERE first.key <> '' AND other.id <> first.id AND lock <= clock_timestamp()
            FOR UPDATE OF other SKIP LOCKED
        )
    )
    UPDATE django_q_ormq SET lock = clock_timestamp() + make_interval(secs => %s)
    WHERE id = (SELECT id FROM first)
    RETURNING id, payload
"""


class NotifyingBroker(ORM):
    def __init__(
        self, list_key: str | None = None, delay: timedelta = timedelta(), merged_as: str = ""
    ) -> None:
        super().__init__(list_key)
        self.delay, self.merged_as = delay, merged_as
        self.listening_on: Any = None

    @staticmethod
    def get_connection(list_key: str | None = None) -> Any:
        # The parent closes old connections here, which would take a caller's advisory locks with them.
        return OrmQ.objects.all()

    def enqueue(self, task: str) -> int:
        row = OrmQ.objects.create(key=self.merged_as, payload=task, lock=Now() + self.delay)
        with connection.cursor() as cursor:
            cursor.execute(f"NOTIFY {CHANNEL}")
        return row.pk

    def dequeue(self) -> list[tuple[int, str]]:
        try:
            with connection.cursor() as cursor:
                if self.listening_on is not connection.connection:
                    cursor.execute(f"LISTEN {CHANNEL}")
                    self.listening_on = connection.connection
                cursor.execute(CLAIM, [Conf.RETRY])
                claimed = cursor.fetchall()
            list(connection.connection.notifies(timeout=0 if claimed else LOOK_AGAIN_SECONDS, stop_after=1))
        except (Error, psycopg.Error):  # The database is away; /healthz says so.
            connection.close()
            time.sleep(LOOK_AGAIN_SECONDS)
            return []
        return claimed

    def delete(self, task_id: int) -> None:
        connection.close_if_unusable_or_obsolete()
        super().delete(task_id)
