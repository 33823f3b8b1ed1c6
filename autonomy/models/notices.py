from django.db import models
from django.utils import timezone

from autonomy.models.follow_ups import FollowUp
from autonomy.models.trust import Standing
from connect_site.workspaces.models import Membership, Owned, User
from mail.models import Mailbox, Thread


class Subscription(Owned):
    """How one member hears of what needs them."""

    class Pace(models.TextChoices):
        AT_ONCE = "at_once", "At once"
        DAILY = "daily", "In a daily digest"
        NEVER = "never", "Not at all"

    member = models.OneToOneField(Membership, models.CASCADE, related_name="+")
    pace = models.CharField(max_length=8, choices=Pace, default=Pace.AT_ONCE)
    not_before = models.DateTimeField(default=timezone.now)
    turn = models.UUIDField(null=True)  # Of the one queued task that may send.
    failures = models.PositiveSmallIntegerField(default=0)
    last_error = models.CharField(max_length=500, blank=True)

    def __str__(self) -> str:
        return f"Notices for {self.member}"

    @classmethod
    def of(cls, member: Membership) -> "Subscription":
        return cls.objects.get_or_create(member=member, workspace_id=member.workspace_id)[0]


class Notice(Owned):
    """Something that needs a person. The row outlives the mail, so that it is told only once."""

    class Kind(models.TextChoices):
        MAILBOX = "mailbox"
        STOP = "stop"
        ESCALATION = "escalation"
        FOLLOW_UP = "follow_up"

    kind = models.CharField(max_length=16, choices=Kind)
    thread = models.ForeignKey(Thread, models.CASCADE, null=True, related_name="+")
    follow_up = models.ForeignKey(FollowUp, models.CASCADE, null=True, related_name="+")
    mailbox = models.ForeignKey(Mailbox, models.CASCADE, null=True, related_name="+")
    standing = models.ForeignKey(Standing, models.CASCADE, null=True, related_name="+")
    # A follow-up that passes to somebody else, or anything that starts again later, is a new notice.
    promised_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    since = models.DateTimeField()
    untold = models.ManyToManyField(Subscription, related_name="notices")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["thread", "follow_up", "mailbox", "standing", "promised_by", "since"],
                nulls_distinct=False,
                name="one_notice_an_occasion",
            )
        ]

    def __str__(self) -> str:
        return self.get_kind_display()


class Outage(Owned):
    """A mailbox has been failing since this row was made."""

    mailbox = models.OneToOneField(Mailbox, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Outage of {self.mailbox}"
