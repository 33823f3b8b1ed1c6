from django.db import models

from connect_site.workspaces.models import Owned, User
from mail.models import Thread


class FollowUp(Owned):
    """A promise to a customer, with somebody who owns it."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="follow_ups")
    promise = models.TextField()
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    due_at = models.DateTimeField("due")
    done_at = models.DateTimeField("done", null=True, blank=True)

    class Meta:
        verbose_name = "follow-up"

    def __str__(self) -> str:
        return self.promise
