from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import models


class SecretField(models.TextField):
    """Text that is encrypted in the database, with a key that is kept outside it."""

    def __init__(self, *args: Any, sent_to: tuple[str, ...] = (), **kwargs: Any) -> None:
        self.sent_to = sent_to  # The fields that name the server which is given the secret.
        super().__init__(*args, **kwargs)

    def get_prep_value(self, value: Any) -> str:
        return Fernet(settings.CONNECT_ENCRYPTION_KEY).encrypt(value.encode()).decode() if value else ""

    def from_db_value(self, value: str | None, *_: object) -> str:
        return Fernet(settings.CONNECT_ENCRYPTION_KEY).decrypt(value).decode() if value else ""
