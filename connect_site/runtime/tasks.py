from datetime import timedelta

from django_q.tasks import async_task

from connect_site.runtime.broker import NotifyingBroker


def queue(task: str, *ids: object, delay: timedelta = timedelta()) -> None:
    """Queues a task by its dotted name. The queue is a table, so this commits with the caller's rows."""
    async_task(task, *ids, broker=NotifyingBroker(delay=delay))


def queue_is_empty() -> bool:
    return not NotifyingBroker().queue_size()
