"""A small business with a mailbox and some knowledge, whose queued tasks a test runs when it chooses."""

from django.db.models.functions import Now
from django.utils.module_loading import import_string
from django_q.models import OrmQ

from autonomy.models import Draft, Outgoing, Policy
from knowledge import sources
from mail.inbound import receive
from mail.models import Mailbox
from tests.support.mailroom import SUPPORT, eml

KNOWLEDGE = """\
# Tern Kayaks

## Returns

You can return an unused kayak within 30 days of delivery.

## Delivery

Delivery takes 4 working days.

Delivery costs £12.

## Warranty

Paddles have a 2-year warranty.
"""
QUESTION = "How long is the warranty on paddles?"
ANSWER = "Paddles have a 2-year warranty."
UNKNOWN = "Do you run guided moonlight tours of the estuary?"
ANGRY = "I am furious. Your service is a disgrace and nobody ever answers my emails."


class Desk:
    def __init__(self, workspace, mailroom):
        self.workspace, self.mailroom, self.sent = workspace, mailroom, mailroom.sent
        self.source = sources.add_text(workspace, "Tern Kayaks", KNOWLEDGE)
        self.mailbox = Mailbox.objects.create(
            workspace=workspace, address=SUPPORT, signature="The Tern team", **mailroom.settings
        )
        self.policy(auto_send_email=True)

    def policy(self, **fields):
        Policy.objects.update_or_create(workspace=self.workspace, defaults=fields)

    def take(self, text=QUESTION, *, received_at=None, **mail):
        """Takes a mail in and leaves it waiting."""
        return receive(self.mailbox, eml(text, **mail), received_at=received_at)

    def mail(self, text=QUESTION, **mail):
        """Takes a mail in, runs what that sets off, and returns the message as it ends up."""
        message = self.take(text, **mail)
        self.run()
        return fresh(message)

    def held(self, text=UNKNOWN, **mail):
        return self.mail(text, **mail).drafts.get(status=Draft.Status.HELD)

    def run(self, most=100):
        """Runs the tasks that are due, as a worker would."""
        for _ in range(most):
            if not (row := OrmQ.objects.filter(lock__lte=Now()).order_by("lock", "id").first()):
                return
            task = row.task
            row.delete()
            import_string(task["func"])(*task["args"])
        assert most < 100, "The tasks keep queueing more"

    def run_later(self):
        """The same, once every delay has passed."""
        OrmQ.objects.update(lock=Now())
        Outgoing.objects.filter(status=Outgoing.Status.QUEUED).update(not_before=Now())
        self.run()


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def hold_codes(message):
    return [hold["code"] for hold in message.drafts.latest("created_at").holds]
