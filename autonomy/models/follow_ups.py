from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from connect_site.workspaces.models import Owned, User
from mail.models import Thread

FARTHEST_YEARS = 5


def within_reach(moment: datetime) -> None:
    """A slip in the year could otherwise store a time that no page can show."""
    if abs(moment.year - timezone.now().year) > FARTHEST_YEARS:
        raise ValidationError(f"Choose a time within {FARTHEST_YEARS} years of now.")


class FollowUp(Owned):
    """A promise to a customer, with somebody who owns it."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="follow_ups")
    promise = models.TextField()
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    due_at = models.DateTimeField("due", validators=[within_reach])
    done_at = models.DateTimeField("done", null=True, blank=True)
    drafted = models.BooleanField(default=False, editable=False)  # It fell due, and a draft was written.

    class Meta:
        verbose_name = "follow-up"
        indexes = [models.Index(fields=["due_at"], condition=models.Q(done_at=None), name="open_follow_ups")]

    def __str__(self) -> str:
        return self.promise

    @property
    def overdue(self) -> bool:
        return not self.done_at and self.due_at <= timezone.now()
