from decimal import Decimal

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator, URLValidator
from django.db import models

from connect_site.workspaces.fields import SecretField
from connect_site.workspaces.models import Owned, Settings


def _money(label: str, default: int, help_text: str = "") -> "models.DecimalField[Decimal, Decimal]":
    return models.DecimalField(
        label,
        max_digits=10,
        decimal_places=2,
        default=default,
        validators=[MinValueValidator(0)],
        help_text=help_text,
    )


class ChatModel(Settings):
    url = models.CharField(
        "address",
        max_length=500,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="Any OpenAI-compatible endpoint, such as http://localhost:11434/v1. Empty means OpenAI.",
    )
    name = models.CharField(
        "model",
        max_length=200,
        blank=True,
        help_text="Leave empty to use the installation's model or, if it has none, the built-in writer.",
    )
    key = SecretField("API key", blank=True, sent_to=("url",))
    input_price = _money("price of a million input tokens", 0)
    output_price = _money("price of a million output tokens", 0)
    monthly_budget = _money(
        "monthly AI budget", 100, "In the prices' currency. Once spent, the built-in writer drafts and holds."
    )

    class Meta(Settings.Meta):
        verbose_name_plural = "chat model"

    def clean(self) -> None:
        if self.name and not (self.url or self.key):  # Or mail would go to OpenAI, only to be turned away.
            raise ValidationError({"url": "Give the model's address, or an API key if you do mean OpenAI."})


class Usage(Owned):
    """One call to a chat model."""

    purpose = models.CharField(max_length=32)
    model = models.CharField(max_length=200)
    input_tokens = models.PositiveIntegerField()
    output_tokens = models.PositiveIntegerField()
    estimated = models.BooleanField(default=False, help_text="The server gave no token counts.")
    cost = models.DecimalField(max_digits=16, decimal_places=8)
    milliseconds = models.PositiveIntegerField()
    error = models.CharField(max_length=300, blank=True)

    class Meta:
        verbose_name = "model call"
        indexes = [models.Index(fields=["workspace", "created_at"])]

    def __str__(self) -> str:
        return f"{self.purpose} by {self.model}"
