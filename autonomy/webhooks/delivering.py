"""Deliveries leave from threads beside the sweeps, so they never take a worker from mail or wait for one."""

import logging
import threading
import time
from collections import Counter
from datetime import timedelta
from uuid import UUID

from django.db import Error, connection
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from autonomy.models.webhooks import Delivery, Webhook
from autonomy.webhooks.attempts import attempt
from connect_site.runtime.advisory import locked_if_free
from connect_site.runtime.pause import is_paused

logger = logging.getLogger(__name__)

MOST_AT_ONCE = 12  # In one group of workers. Each holds a connection to the database.
MOST_FOR_A_WORKSPACE = 3
TURN_SECONDS = 10  # Then the webhook makes way for any that have waited longer.
KEPT = timedelta(days=30)
PRUNED_AT_ONCE = 1000

_serving: dict[UUID, tuple[UUID, threading.Thread]] = {}  # By webhook, with its workspace.


def sweep() -> None:
    _prune()
    for pk in [pk for pk, (_, thread) in _serving.items() if not thread.is_alive()]:
        del _serving[pk]
    shares = Counter(workspace for workspace, _ in _serving.values())
    waiting = _awake().filter(Exists(_due().filter(webhook=OuterRef("pk")))).exclude(pk__in=_serving)
    for pk, workspace in waiting.order_by("not_before").values_list("pk", "workspace"):
        if len(_serving) >= MOST_AT_ONCE or is_paused():
            return
        if shares[workspace] < MOST_FOR_A_WORKSPACE:
            shares[workspace] += 1
            _serving[pk] = workspace, threading.Thread(target=_beside, args=(pk,), daemon=True)
            _serving[pk][1].start()


def deliver(pk: UUID) -> None:
    """Posts what is due for a webhook, oldest first, unless another machine is doing so."""
    until, awake = time.monotonic() + TURN_SECONDS, _awake().filter(pk=pk)
    with locked_if_free(f"webhook {pk}") as ours:
        while ours and time.monotonic() < until and not is_paused():
            webhook, delivery = awake.first(), _due().filter(webhook=pk).order_by("not_before").first()
            if not (webhook and delivery):
                break
            attempt(delivery, webhook)
        awake.update(not_before=Now())  # To the back of the line.


def _beside(pk: UUID) -> None:
    try:
        deliver(pk)
    except Exception as error:
        logger.error("Webhook %s failed: %r", pk, error, exc_info=not isinstance(error, Error))
    finally:
        connection.close()


def _awake() -> QuerySet[Webhook]:
    return Webhook.objects.filter(on=True, not_before__lte=Now())


def _due() -> QuerySet[Delivery]:
    return Delivery.objects.filter(status=Delivery.Status.WAITING, not_before__lte=Now())


def _prune() -> None:
    old = Delivery.objects.filter(created_at__lt=timezone.now() - KEPT).order_by("created_at")
    Delivery.objects.filter(pk__in=list(old.values_list("pk", flat=True)[:PRUNED_AT_ONCE])).delete()
