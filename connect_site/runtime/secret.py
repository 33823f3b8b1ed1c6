"""Ties a database to its secret. With another, passwords cannot be read and tasks are dropped unseen."""

import hashlib
from collections import Counter

from cryptography.fernet import Fernet, InvalidToken
from django.apps import apps
from django.conf import settings
from django.db import models, transaction
from django.db.models.functions import Cast
from django_q.conf import Conf
from django_q.models import OrmQ

from connect_site import home
from connect_site.errors import SetupError
from connect_site.runtime import schema
from connect_site.runtime.models import Installation
from connect_site.workspaces.fields import SecretField


def check() -> None:
    """The first process to use a database leaves its fingerprint, and every later one must match it."""
    if not _recorded():
        Installation.objects.bulk_create([Installation(fingerprint=_fingerprint())], ignore_conflicts=True)
    if not matches():
        raise mismatch()


def mismatch() -> SetupError:
    return SetupError(
        f"The secret in {home.secret_source()} is not the one that this database was made with. "
        "Run `connect-mail secret` where Connect works, and set CONNECT_SECRET to that here. "
        "Every backup holds it too. If it is lost for good, run `connect-mail secret --lost`."
    )


def matches() -> bool:
    """Also true of a database that has no fingerprint yet."""
    return _recorded() in (None, _fingerprint())


def in_use() -> home.Keys:
    return home.Keys(settings.SECRET_KEY, settings.CONNECT_ENCRYPTION_KEY)


def use(keys: home.Keys) -> None:
    """For the rest of this process, which had read its settings before it knew the right secret."""
    settings.SECRET_KEY = Conf.SECRET_KEY = keys.signing
    settings.CONNECT_ENCRYPTION_KEY = keys.encryption


@transaction.atomic
def give_up_lost() -> Counter[str]:
    """Ties the database to the secret in use, and clears what only the lost one could read. Counts that."""
    if schema.others_are_connected():
        raise SetupError("Something else is using the database. Stop Connect on every machine first.")
    cleared: Counter[str] = Counter()
    spoilt = []
    for model in apps.get_models():
        for field in model._meta.fields:
            if isinstance(field, SecretField) and (unreadable := _unreadable(model, field)):
                rows = model._base_manager.filter(pk__in=unreadable)
                cleared[f"{model._meta.verbose_name}: {field.name}"] = rows.update(**{field.name: ""})
                if not field.blank:
                    spoilt.append(rows)
    for rows in spoilt:  # Only now, since deleting a row reads all its secrets.
        rows.delete()
    OrmQ.objects.all().delete()  # Signed with the lost key. The sweeps queue waiting work again.
    Installation.objects.update(fingerprint=_fingerprint())
    return cleared


def _unreadable(model: type[models.Model], field: SecretField) -> list[object]:
    key, found = Fernet(settings.CONNECT_ENCRYPTION_KEY), []
    for pk, token in model._base_manager.values_list("pk", Cast(field.name, models.TextField())):
        try:
            if token:
                key.decrypt(token)
        except InvalidToken:
            found.append(pk)
    return found


def _recorded() -> str | None:
    return Installation.objects.values_list("fingerprint", flat=True).first()


def _fingerprint() -> str:
    return hashlib.sha256(f"Connect's secret: {in_use().joined()}".encode()).hexdigest()
