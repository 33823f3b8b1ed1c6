"""What staff keep around a thread. None of it reaches a writer."""

from datetime import timedelta

from django.db import models

from connect_site.workspaces.models import Owned, User
from mail.models import Thread


class Note(Owned):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="notes")
    text = models.TextField()
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    is_guidance = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text


class SavedReply(Owned):
    title = models.CharField(max_length=100)
    text = models.TextField(help_text="{name} becomes the customer's first name.")

    class Meta:
        verbose_name_plural = "saved replies"

    def __str__(self) -> str:
        return self.title


class Presence(Owned):
    """A member has, or lately had, a thread open."""

    LASTS = timedelta(seconds=12)  # A page reports every 4.

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")
    seen_at = models.DateTimeField()
    typing = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "thread"], name="one_presence")]

    def __str__(self) -> str:
        return f"{self.user} is {'typing' if self.typing else 'reading'}"
