import logging

from django.db import InterfaceError, OperationalError

from assistant import agent
from assistant.assignment import assignment_for
from assistant.outcomes import NoReply, Outcome
from assistant.reading import read
from assistant.recording import record, record_failure
from assistant.triage import triage
from autonomy import outbox
from autonomy.models import Policy
from connect_site.ai import encoders
from mail import leases
from mail.leases import Lease
from mail.terms import State

logger = logging.getLogger(__name__)


def work_next() -> None:
    """Works the thread whose turn it is. Replies that are ready go first."""
    outbox.send_due()
    if lease := leases.claim():
        try:
            record(lease, _outcome(lease))
        except (OperationalError, InterfaceError):
            raise  # The database is away. The lease will run out, and the mail will be worked again.
        except Exception as error:
            logger.exception("Working thread %s raised", lease.thread.pk)
            record_failure(lease, f"Connect hit an error ({type(error).__name__}) and wrote no draft")


def warm_up() -> None:
    """Loads what every worker needs before they fork, so that they share one copy."""
    encoders.load()
    triage("Opening hours", "Hello, when are you open on Saturdays?")


def _outcome(lease: Lease) -> Outcome:
    thread = lease.thread
    fresh = [message for message in lease.messages if message.state == State.WAITING]
    if len(fresh) < len(lease.messages):
        # A thank-you must not replace the held draft, which somebody may be editing.
        reading = read(assignment_for(thread, fresh), Policy.of(thread.workspace))
        if not reading.needs_reply:
            return NoReply(reading)
    waiting = leases.unworked().filter(thread=thread, thread__lease=thread.lease)
    return agent.work(assignment_for(thread, lease.messages), on_step=lambda step: waiting.update(step=step))
