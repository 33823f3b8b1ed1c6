"""What a webhook is told. Receivers depend on every name here."""

import json
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.urls import reverse

from autonomy.models.webhooks import Delivery, Event, Webhook
from connect_site.workspaces.models import Workspace

if TYPE_CHECKING:
    from autonomy.models.decisions import Decision

BY_OUTCOME = {"held": Event.HELD, "escalated": Event.ESCALATED, "sent": Event.SENT}


def announce(decision: "Decision") -> None:
    """Only adds rows, so that the deliveries commit with the decision or not at all."""
    if not (event := BY_OUTCOME.get(decision.outcome)):
        return
    listening = Webhook.objects.filter(workspace=decision.workspace_id, on=True, events__contains=[event])
    if pks := list(listening.exclude(workspace__kind=Workspace.Kind.THROWAWAY).values_list("pk", flat=True)):
        body = body_of(event, decision.created_at, _data(decision))
        Delivery.objects.bulk_create(
            Delivery(workspace_id=decision.workspace_id, webhook_id=pk, event=event, body=body) for pk in pks
        )


def body_of(event: Event, at: datetime, data: dict[str, Any]) -> str:
    timestamp = at.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return json.dumps({"type": event, "timestamp": timestamp, "data": data}, default=str)


def _data(decision: "Decision") -> dict[str, Any]:
    site, thread, draft = settings.CONNECT_URL, decision.thread_id, decision.draft_id
    return {
        "workspace_id": decision.workspace_id,
        "decision_id": decision.pk,
        "thread_id": thread,
        "draft_id": draft,
        "code": decision.code,
        "confidence": decision.confidence,
        "automatic": bool(draft) and not decision.by_id,  # With no draft, a person used their mail program.
        "links": {
            "page": site + reverse("thread", args=[thread]),
            "thread": f"{site}/api/v1/threads/{thread}",
            "draft": draft and f"{site}/api/v1/drafts/{draft}",
        },
    }
