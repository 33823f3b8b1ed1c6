"""The doors through which a manager changes a webhook."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone

from autonomy.models.webhooks import Delivery, Event, Webhook, new_secret
from autonomy.webhooks.events import body_of
from connect_site.errors import Refused

MOST_WEBHOOKS = 10
OVERLAP = timedelta(days=1)


@transaction.atomic
def save(webhook: Webhook) -> Webhook:
    if webhook._state.adding:
        if Webhook.within(webhook.workspace).count() >= MOST_WEBHOOKS:
            raise Refused(f"A workspace has at most {MOST_WEBHOOKS} webhooks. Delete one first.")
        webhook.save()
        return webhook
    row = Webhook.objects.filter(pk=webhook.pk)
    row.exclude(url=webhook.url, on=True).update(failing_since=None)
    row.update(url=webhook.url, events=webhook.events, on=webhook.on, not_before=Now())
    return webhook


def rotate(webhook: Webhook) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(
        old_secret=F("secret"), old_secret_until=timezone.now() + OVERLAP, secret=new_secret()
    )


@transaction.atomic
def send_test(webhook: Webhook) -> Delivery:
    _wake(webhook)
    body = body_of(Event.TEST, timezone.now(), {"workspace_id": webhook.workspace_id})
    return webhook.deliveries.create(workspace_id=webhook.workspace_id, event=Event.TEST, body=body)


@transaction.atomic
def retry(webhook: Webhook, only: UUID | None = None) -> None:
    """Tries one delivery now, or all that have not arrived."""
    _wake(webhook)
    chosen = webhook.deliveries.filter(pk=only) if only else webhook.deliveries.exclude(event=Event.TEST)
    undelivered = chosen.exclude(status=Delivery.Status.DELIVERED)
    if not undelivered.update(status=Delivery.Status.WAITING, not_before=Now()):
        raise Refused("There is nothing to try again: it has been delivered.")


def _wake(webhook: Webhook) -> None:
    if not Webhook.objects.filter(pk=webhook.pk, on=True).update(not_before=Now()):
        raise Refused("This webhook is off. Turn it on and save it first.")
