from decimal import Decimal
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from connect_site.ai.models import ChatModel, Usage
from connect_site.workspaces.models import Workspace

CHARACTERS_A_TOKEN = 4


def budget_is_spent(terms: ChatModel) -> bool:
    return spent_this_month(terms.workspace) >= terms.monthly_budget


def spent_this_month(workspace: Workspace) -> Decimal:
    now = timezone.localtime(timezone=workspace.zone)
    first = now.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return (
        Usage.within(workspace).filter(created_at__gte=first).aggregate(cost=Sum("cost", default=0))["cost"]
    )


def record(
    terms: ChatModel,
    purpose: str,
    model: str,
    messages: list[dict[str, str]],
    response: Any,
    seconds: float,
    error: str,
) -> None:
    """Meters one call. `response` is None when none came, and may be anything that a server sent."""
    usage = getattr(response, "usage", None)
    tokens: list[Any] = [getattr(usage, "prompt_tokens", None), getattr(usage, "completion_tokens", None)]
    estimated = not all(isinstance(count, int) and 0 <= count < 10**8 for count in tokens)
    if estimated:
        sent = sum(len(message["content"]) for message in messages)
        tokens = [sent // CHARACTERS_A_TOKEN, _length(response) // CHARACTERS_A_TOKEN] if response else [0, 0]
    Usage.objects.create(
        workspace=terms.workspace,
        purpose=purpose,
        model=model,
        input_tokens=tokens[0],
        output_tokens=tokens[1],
        estimated=estimated,
        cost=Decimal(tokens[0] * terms.input_price + tokens[1] * terms.output_price) / 1_000_000,
        milliseconds=round(1000 * seconds),
        error=error,
    )


def _length(response: Any) -> int:
    try:
        return len(response.choices[0].message.content)
    except (AttributeError, IndexError, KeyError, TypeError):
        return 0
