from datetime import timedelta

from django_q.tasks import async_task

from connect_site.runtime.broker import NotifyingBroker


def queue(task: str, *ids: object, delay: timedelta = timedelta()) -> None:
    """Queues a task by its dotted name. The queue is a table, so this commits with the caller's rows."""
    async_task(task, *ids, broker=NotifyingBroker(delay=delay))


def wake(task: str) -> None:
    """Queues a task that finds its own work, does a little, and wakes itself again if there is more.

    All wakes that are due for one task run as one, so thousands of mails never stand in the queue.
    """
    async_task(task, broker=NotifyingBroker(merged_as=task))
