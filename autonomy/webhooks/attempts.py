"""One attempt at a delivery, and what follows from its result."""

import logging
from datetime import timedelta
from http import HTTPStatus
from http.client import responses
from typing import NamedTuple

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone

from autonomy.models.webhooks import Delivery, Event, Webhook
from autonomy.webhooks.signing import headers_for
from connect_site.errors import Refused
from connect_site.web import client

logger = logging.getLogger(__name__)

SECONDS = 10
WAITS = tuple(timedelta(seconds=s) for s in (5, 60, 300, 1800, 2 * 3600, 5 * 3600, 8 * 3600, 8 * 3600))
PATIENCE = timedelta(days=1)
SHORTEST_REST, LONGEST_REST = timedelta(seconds=5), timedelta(minutes=5)
LONGEST_ASKED_REST = 3600  # Seconds, by Retry-After.


class Result(NamedTuple):
    words: str
    status: int = 0
    asked_rest: timedelta = timedelta()


def attempt(delivery: Delivery, webhook: Webhook) -> None:
    """Nothing is written until the answer is in, so a process that dies leaves the delivery due."""
    result = _post(delivery, webhook)
    row = Delivery.objects.filter(pk=delivery.pk)
    tried = {"attempts": F("attempts") + 1, "result": result.words[:500]}
    if 200 <= result.status < 300:
        row.update(status=Delivery.Status.DELIVERED, **tried)
        if webhook.failing_since:
            Webhook.objects.filter(pk=webhook.pk).update(failing_since=None)
        return
    if delivery.attempts >= len(WAITS) or delivery.event == Event.TEST:
        row.update(status=Delivery.Status.GIVEN_UP, **tried)
    else:
        row.update(not_before=Now() + WAITS[delivery.attempts], **tried)
    _rest(webhook, result)


def _post(delivery: Delivery, webhook: Webhook) -> Result:
    try:
        answer = client.fetch(
            webhook.url,
            method="POST",
            headers={"Content-Type": "application/json", **headers_for(delivery, webhook)},
            content=delivery.body.encode(),
            seconds=SECONDS,
            with_body=False,
        )
    except Refused as refusal:
        return Result(str(refusal))
    except Exception as error:  # Left due, it would be tried at every sweep, ahead of all the rest.
        logger.exception("Delivery %s raised", delivery.pk)
        return Result(f"Connect hit an error ({type(error).__name__}). Its log has the details.")
    words = f"{answer.status} {responses.get(answer.status, '')}".strip()
    if answer.location:
        words += ". Redirects are not followed, so give the final address."
    elif answer.status == HTTPStatus.GONE:
        words += ", so the webhook was turned off."
    asked = answer.headers.get("retry-after", "")[:9]
    seconds = min(int(asked), LONGEST_ASKED_REST) if asked.isdecimal() else 0
    return Result(words, answer.status, timedelta(seconds=seconds))


@transaction.atomic
def _rest(webhook: Webhook, result: Result) -> None:
    """So that a dead address costs one attempt in a while, however many deliveries wait for it."""
    now = timezone.now()
    since = webhook.failing_since or now
    rest = max(SHORTEST_REST, min((now - since) / 4, LONGEST_REST), result.asked_rest)
    unmoved = Webhook.objects.filter(pk=webhook.pk, url=webhook.url)
    if not unmoved.update(failing_since=since, not_before=Now() + rest):
        return
    if result.status == HTTPStatus.GONE:
        unmoved.update(on=False)
    if now - since > PATIENCE:
        overdue = webhook.deliveries.filter(status=Delivery.Status.WAITING, created_at__lt=now - PATIENCE)
        overdue.filter(attempts=0).update(result="Not tried: the address has been failing for a day.")
        overdue.update(status=Delivery.Status.GIVEN_UP)
