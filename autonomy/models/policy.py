from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from connect_site.workspaces.models import Settings
from mail.terms import Channel


class Policy(Settings):
    auto_send_email = models.BooleanField(
        "auto-send for email",
        default=False,
        help_text="When off, even a draft that passes every gate is held.",
    )
    auto_send_form = models.BooleanField(
        "auto-send for forms",
        default=False,
        help_text="Anybody can type any address, so an automatic reply never repeats what was posted.",
    )
    threshold = models.PositiveSmallIntegerField(
        "confidence threshold",
        default=80,
        validators=[MaxValueValidator(100)],
        help_text="In per cent. A less confident draft is held. A Lost lead always needs at least 90.",
    )
    error_budget = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(25)],
        help_text="In per cent, from 1 to 25. Auto-send then waits until reviews show that fewer drafts "
        "than this are wrong. Leave it empty, and the switches alone decide.",
    )
    spot_checks = models.PositiveSmallIntegerField(
        default=10,
        validators=[MinValueValidator(2), MaxValueValidator(50)],
        help_text="In per cent, from 2 to 50. With a budget, this share is held at random for staff to read.",
    )
    sensitive_topics = models.TextField(
        blank=True,
        help_text="One a line. These escalate, as legal, safety, privacy, fraud and bereavement always do.",
    )
    automatic_line = models.CharField(
        "line under automatic replies",
        max_length=500,
        default="This reply was sent automatically. If you would like a person, just reply and ask.",
    )
    acknowledge = models.BooleanField(
        "say “we have your mail”",
        default=False,
        help_text="When a draft is held, tell the customer that their mail arrived. Once a thread.",
    )
    acknowledgement = models.TextField(
        "that note",
        max_length=2000,
        default="Hello,\n\nThank you for writing. We have your mail, and a person will read it and reply.",
    )

    class Meta(Settings.Meta):
        verbose_name = verbose_name_plural = "auto-send policy"

    def auto_sends(self, channel: str) -> bool:
        return (
            self.auto_send_form
            if channel == Channel.FORM
            else channel == Channel.EMAIL and self.auto_send_email
        )

    @property
    def channels(self) -> list[str]:
        """Those for which auto-send is on."""
        return [channel for channel in Channel.values if self.auto_sends(channel)]

    @property
    def topics(self) -> list[str]:
        return [line.strip() for line in self.sensitive_topics.splitlines() if line.strip()]
