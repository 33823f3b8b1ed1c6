"""After a restore nothing leaves, until the operator resumes it."""

from datetime import datetime

from django.db.models import QuerySet
from django.db.models.functions import Now

from connect_site.runtime.models import Installation

NOTICE = (
    "Sending is paused after a restore. Once the installation that was backed up has stopped for good, "
    "run `connect-mail resume`."
)


def is_paused() -> bool:
    return _paused().exists()


def begin() -> None:
    Installation.objects.update(restored_at=Now(), resumed_at=None)


def resume() -> bool:
    """Whether there was a pause to end."""
    return bool(_paused().update(resumed_at=Now()))


def is_in_doubt(arrival: datetime) -> bool:
    """Whether the installation that was backed up may have answered a mail that arrived then.

    That one may run on after the restore. Only by resuming does the operator say that it has stopped.
    """
    return Installation.objects.exclude(restored_at=None).exclude(resumed_at__lt=arrival).exists()


def _paused() -> QuerySet[Installation]:
    return Installation.objects.filter(restored_at__isnull=False, resumed_at=None)
