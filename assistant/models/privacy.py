from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from connect_site.workspaces.models import Owned, Settings, User

FEWEST_DAYS, MOST_DAYS = 30, 36_500


class Retention(Settings):
    days = models.PositiveIntegerField(
        "days to keep finished mail",
        null=True,
        blank=True,
        validators=[MinValueValidator(FEWEST_DAYS), MaxValueValidator(MOST_DAYS)],
        help_text=f"At least {FEWEST_DAYS}. Leave it empty to keep everything. The dashboard counts only "
        "the mail that is kept, and looks back up to 90 days.",
    )
    due_at = models.DateTimeField(default=timezone.now, editable=False)  # Of the next slice.

    class Meta(Settings.Meta):
        verbose_name = verbose_name_plural = "retention period"


class PrivacyAction(Owned):
    """One entry of the privacy log. It never names a customer."""

    class Kind(models.TextChoices):
        EXPORTED = "exported", "Exported a contact"
        ERASED = "erased", "Erased a contact"
        RETENTION = "retention", "Set the retention period"

    kind = models.CharField("action", max_length=16, choices=Kind)
    detail = models.TextField()
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # None is the command line.

    class Meta:
        verbose_name = "privacy log entry"
        verbose_name_plural = "privacy log"

    def __str__(self) -> str:
        return self.get_kind_display()
