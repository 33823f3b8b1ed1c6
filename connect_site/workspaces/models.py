import uuid
import zoneinfo
from datetime import date
from typing import Any, ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=email.lower(), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_operator=True, **fields)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").lower())


class User(AbstractBaseUser):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=200, blank=True)
    is_active = models.BooleanField(default=True)
    is_operator = models.BooleanField(default=False, help_text="May create workspaces and enter any of them.")
    is_key = models.BooleanField(default=False, editable=False)  # No person: it names an API key in the logs.

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(is_key=False) | models.Q(is_active=False, is_operator=False),
                name="a_key_cannot_sign_in",
            )
        ]

    def __str__(self) -> str:
        return self.name or self.email

    def get_short_name(self) -> str:
        return str(self)

    get_full_name = get_short_name


def validate_time_zone(name: str) -> None:
    if name not in zoneinfo.available_timezones():
        raise ValidationError(f"{name} is not a time zone. Use a name such as Europe/London.")


class Workspace(models.Model):
    class Kind(models.TextChoices):
        REAL = "real"
        DEMO = "demo"
        THROWAWAY = "throwaway"  # A rehearsal's, deleted when it ends.

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField("business name", max_length=200)
    slug = models.SlugField("short name", unique=True)
    time_zone = models.CharField(max_length=64, default="UTC", validators=[validate_time_zone])
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.REAL, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    @property
    def zone(self) -> zoneinfo.ZoneInfo:
        return zoneinfo.ZoneInfo(self.time_zone)

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)


class Owned(models.Model):
    """A row that belongs to one workspace."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", editable=False)
    created_at = models.DateTimeField("created", default=timezone.now, editable=False)

    objects: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True

    @classmethod
    def within(cls, workspace: Workspace) -> models.QuerySet[Self]:
        """Where every page, command and task starts from."""
        return cls.objects.filter(workspace=workspace)


class Settings(Owned):
    """A row of which each workspace has exactly one."""

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["workspace"], name="one_%(class)s_a_workspace")]

    def __str__(self) -> str:
        return str(self._meta.verbose_name).capitalize()

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        return cls.objects.get_or_create(workspace=workspace)[0]


class Role(models.TextChoices):
    STAFF = "staff"
    MANAGER = "manager"


class Membership(Owned):
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role, default=Role.STAFF)

    class Meta:
        verbose_name = "member"
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="one_membership")]

    def __str__(self) -> str:
        return str(self.user)


class OperatorVisit(Owned):
    """An operator entered a workspace of which they are not a member."""

    operator = models.ForeignKey(User, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Visit by {self.operator}"


class Invitation(Owned):
    """Lets the holder of its link join, once, under one address."""

    email = models.EmailField("email address")
    role = models.CharField(max_length=16, choices=Role, default=Role.STAFF)
    by = models.ForeignKey(User, models.CASCADE, related_name="+", verbose_name="invited by")
    expires_at = models.DateTimeField("expires")
    accepted_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    mailed_at = models.DateTimeField(null=True)
    mail_error = models.CharField(max_length=500, blank=True)

    def __str__(self) -> str:
        return self.email

    @property
    def status(self) -> str:
        if self.accepted_at or self.revoked_at:
            return "Accepted" if self.accepted_at else "Revoked"
        return "Open" if self.expires_at > timezone.now() else "Expired"

    @property
    def is_open(self) -> bool:
        return self.status == "Open"


class ApiKey(Owned):
    """Lets a program call the API in one workspace, with one role."""

    name = models.CharField(max_length=100, help_text="The program that will use it. Logs show this name.")
    role = models.CharField(max_length=16, choices=Role, default=Role.STAFF)
    secret_hash = models.CharField(max_length=64, unique=True, editable=False)
    ending = models.CharField("ends in", max_length=4, editable=False)
    actor = models.OneToOneField(User, models.PROTECT, editable=False, related_name="+")
    by = models.ForeignKey(User, models.PROTECT, editable=False, related_name="+", verbose_name="made by")
    last_used_at = models.DateTimeField("last used", null=True, editable=False)
    revoked_at = models.DateTimeField("revoked", null=True, editable=False)

    class Meta:
        verbose_name = "API key"
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "name"], condition=models.Q(revoked_at=None), name="one_live_key_a_name"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Receipt(Owned):
    """A POST that was made with an Idempotency-Key. It holds hashes and an id, so nobody's words."""

    key = models.ForeignKey(ApiKey, models.CASCADE, related_name="+")
    name_hash = models.CharField(max_length=64)
    request_hash = models.CharField(max_length=64)
    result = models.UUIDField(null=True)  # The record that was answered with. Set before it commits.

    class Meta:
        indexes = [models.Index(fields=["created_at"])]
        constraints = [models.UniqueConstraint(fields=["key", "name_hash"], name="one_receipt_a_name")]

    def __str__(self) -> str:
        return f"Receipt for {self.result}"


class Change(Owned):
    """Who changed who may come in or be written to, and who confirmed what the Assistant proposed."""

    class Kind(models.TextChoices):
        INVITED = "invited"
        REVOKED = "revoked", "Revoked an invitation"
        JOINED = "joined"
        ROLE = "role", "Changed a role"
        REMOVED = "removed", "Removed a member"
        CLEARED = "cleared", "Cleared a do-not-contact entry"
        CONFIRMED = "confirmed", "Confirmed the Assistant's proposal"
        KEY_MADE = "key_made", "Made an API key"
        KEY_REVOKED = "key_revoked", "Revoked an API key"

    kind = models.CharField("change", max_length=16, choices=Kind)
    address = models.EmailField()
    detail = models.TextField(blank=True)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        verbose_name_plural = "change log"

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.address or self.detail}"

    @classmethod
    def log(cls, workspace: Workspace, kind: str, address: str, detail: str = "", *, by: User) -> None:
        cls.objects.create(workspace=workspace, kind=kind, address=address, detail=detail, by=by)


class Tally(models.Model):
    """Attempts counted against one rate limit, until its window ends."""

    key = models.CharField(max_length=64, primary_key=True)
    attempts = models.PositiveIntegerField(default=0)
    ends_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.attempts} attempts"
