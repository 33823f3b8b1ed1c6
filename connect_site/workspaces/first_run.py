"""A new installation has nobody who could sign in, so `serve` prints a link that makes the first user."""

from django.db import connection, transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from connect_site.errors import Refused
from connect_site.workspaces.members import create_workspace
from connect_site.workspaces.models import User


def link() -> str | None:
    return reverse("first-run", args=[_token()]) if _is_open() else None


def admits(token: str) -> bool:
    return constant_time_compare(token, _token()) and _is_open()


@transaction.atomic
def set_up(*, business: str, time_zone: str, name: str, email: str, password: str) -> User:
    with connection.cursor() as cursor:
        cursor.execute(f"LOCK TABLE {User._meta.db_table} IN EXCLUSIVE MODE")
    if not _is_open():
        raise Refused("This link has already been used.")
    if User.objects.filter(email=email.lower()).exists():
        raise Refused("Somebody already signs in with this address.")
    user = User.objects.create_superuser(email, password, name=name)
    create_workspace(business, time_zone, manager=user)
    return user


def _is_open() -> bool:
    return not User.objects.filter(is_operator=True).exists()


def _token() -> str:
    return salted_hmac("first run", "", algorithm="sha256").hexdigest()[:32]
