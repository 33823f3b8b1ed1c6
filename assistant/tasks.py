import logging
from contextlib import suppress
from dataclasses import replace

from django.db import InterfaceError, OperationalError

from assistant import agent
from assistant.assignment import Assignment, assignment_for
from assistant.outcomes import Drafted, NoReply, Outcome
from assistant.reading import joined, read
from assistant.recording import record, record_failure
from assistant.triage import Reading, triage
from autonomy.models import Policy
from autonomy.trust.budget import spot_checked, unless_turned_down
from connect_site.ai import chat, encoders
from mail import leases
from mail.leases import Lease
from mail.terms import State

logger = logging.getLogger(__name__)


def work_next() -> None:
    """Works the thread whose turn it is."""
    if lease := leases.claim():
        leases.wake_if_waiting()  # For the next free worker.
        try:
            record(lease, _outcome(lease))
        except (OperationalError, InterfaceError):
            raise  # The database is away. The lease will run out, and the mail will be worked again.
        except Exception as error:
            logger.exception("Working thread %s raised", lease.thread.pk)
            record_failure(lease, f"Connect hit an error ({type(error).__name__}) and wrote no draft")
        leases.wake_if_waiting()  # For the place that this leaves.


def warm_up() -> None:
    """Loads what every worker needs before they fork, so that they share one copy."""
    encoders.load()
    with suppress(OperationalError, InterfaceError):  # The database is away, and workers can load it later.
        chat.load()
    triage("Opening hours", "Hello, when are you open on Saturdays?")


def _outcome(lease: Lease) -> Outcome:
    thread = lease.thread
    fresh = [message for message in lease.messages if message.state == State.WAITING]
    if len(fresh) == len(lease.messages):
        return _work(lease, assignment_for(thread, fresh))

    # A thank-you must not replace the held draft, which somebody may be editing.
    policy, news = Policy.of(thread.workspace), assignment_for(thread, fresh)
    latest = read(news, policy)
    if not latest.needs_reply:
        return NoReply(latest)
    job = assignment_for(thread, lease.messages)
    held = replace(
        job,
        parts=tuple(part for part, one in zip(job.parts, lease.messages, strict=True) if one not in fresh),
        attachments=tuple(one for one in job.attachments if one not in news.attachments),
    )
    return _work(lease, job, joined(read(held, policy), latest))


def _work(lease: Lease, job: Assignment, reading: Reading | None = None) -> Outcome:
    waiting = leases.unworked().filter(thread=lease.thread, thread__lease=lease.thread.lease)
    outcome = agent.work(job, reading=reading, on_step=lambda step: waiting.update(step=step))
    if isinstance(outcome, Drafted):  # Here and not in the agent, so that no rehearsal is left to chance.
        results = unless_turned_down(outcome.results, lease.thread, outcome.case.text)
        return replace(outcome, results=spot_checked(results, lease.thread))
    return outcome
