from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import QuerySet, Sum
from django.utils import timezone

from connect_site.ai.models import ChatModel, Usage
from connect_site.workspaces.models import Workspace

CHARACTERS_A_TOKEN = 4


class Tokens(NamedTuple):
    sent: int
    received: int
    estimated: bool


def budget_is_spent(terms: ChatModel) -> bool:
    return spent_this_month(terms.workspace) >= terms.monthly_budget


def spent_this_month(workspace: Workspace) -> Decimal:
    return calls_this_month(workspace).aggregate(cost=Sum("cost", default=0))["cost"]


def calls_this_month(workspace: Workspace) -> QuerySet[Usage]:
    now = timezone.localtime(timezone=workspace.zone)
    first = now.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
    return Usage.within(workspace).filter(created_at__gte=first)


def record(terms: ChatModel, purpose: str, model: str, tokens: Tokens, seconds: float, error: str) -> None:
    Usage.objects.create(
        workspace=terms.workspace,
        purpose=purpose,
        model=model,
        input_tokens=tokens.sent,
        output_tokens=tokens.received,
        estimated=tokens.estimated,
        cost=Decimal(tokens.sent * terms.input_price + tokens.received * terms.output_price) / 1_000_000,
        milliseconds=round(1000 * seconds),
        error=error,
    )


def tokens_of(messages: list[dict[str, str]], response: Any) -> Tokens:
    """`response` is None when none came, and may be anything that a server sent."""
    usage = getattr(response, "usage", None)
    reported = getattr(usage, "prompt_tokens", None), getattr(usage, "completion_tokens", None)
    sent = sum(len(message["content"]) for message in messages) if response else 0
    return counted(reported, sent, _length(response))


def counted(reported: tuple[Any, Any], characters_sent: int, characters_received: int) -> Tokens:
    if all(isinstance(count, int) and 0 <= count < 10**8 for count in reported):
        return Tokens(*reported, estimated=False)
    return Tokens(characters_sent // CHARACTERS_A_TOKEN, characters_received // CHARACTERS_A_TOKEN, True)


def _length(response: Any) -> int:
    try:
        return len(response.choices[0].message.content)
    except (AttributeError, IndexError, KeyError, TypeError):
        return 0
