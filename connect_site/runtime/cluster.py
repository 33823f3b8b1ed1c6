"""django-q's cluster, made to claim a task only for a worker that is free.

Left to itself it keeps two in hand, which another machine's idle workers could have been doing.
"""

import ctypes
from typing import Any

from django_q.cluster import Sentinel, get_mp_context
from django_q.queues import Queue

from connect_site.runtime.broker import LOOK_AGAIN_SECONDS, NotifyingBroker

_C = ctypes.CDLL(None)


class Guard(Sentinel):
    def spawn_cluster(self) -> None:
        free = get_mp_context().Semaphore(0)
        self.task_queue, self.broker = _Tasks(free), _OnDemand(free)
        super().spawn_cluster()

    def reincarnate(self, process: Any) -> None:
        # A process that is killed while it waits for a task keeps the queue's lock, and wedges the rest.
        # Stopping makes the supervisor start the whole cluster afresh.
        if (process.exitcode or 0) < 0:
            self.stop_event.set()
        else:
            super().reincarnate(process)


class _Tasks(Queue):
    def __init__(self, free: Any) -> None:
        super().__init__()
        self.free = free

    def get(self) -> Any:
        _give_memory_back()
        self.free.release()
        return super().get()


class _OnDemand(NotifyingBroker):
    def __init__(self, free: Any) -> None:
        super().__init__()
        self.free, self.has_a_worker = free, False

    def dequeue(self) -> list[tuple[int, str]]:
        self.has_a_worker = self.has_a_worker or self.free.acquire(timeout=LOOK_AGAIN_SECONDS)
        claimed = super().dequeue() if self.has_a_worker else []
        self.has_a_worker &= not claimed
        return claimed

    def fail(self, task_id: int) -> None:
        self.has_a_worker = True  # The task was unreadable, so its worker is still free.
        super().fail(task_id)


def _give_memory_back() -> None:
    """glibc keeps what a model's run has freed, so each worker would stay as large as its longest mail."""
    if trim := getattr(_C, "malloc_trim", None):
        trim(0)
