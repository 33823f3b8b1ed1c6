"""Three thousand mails arrive at once. They drain steadily, and neither urgent mail nor a neighbour's waits.

The mail is that of all the invented businesses, shuffled, so that no cache makes the later ones cheap.
"""

import json
import random
import statistics
import time
from itertools import cycle, islice, pairwise
from typing import NamedTuple

from django.conf import settings

from autonomy.models import Policy
from connect_site.ai.encoders import embed
from knowledge import sources
from mail.models import Intake, Mailbox, Message
from mail.terms import State, Step
from mail.urgency import sounds_urgent
from tests.benchmarks import ferries
from tests.benchmarks.cost import cost_of
from tests.benchmarks.memory import GB, memory_of
from tests.support.desk import QUESTION, Desk
from tests.support.dovecot import Dovecot
from tests.support.mailroom import SUPPORT, eml
from tests.support.running import database_url, eventually, started

SEED, MAILS = 9, 3000
MOST_SLOWING, MOST_GROWTH, A_FEW = 1.2, 1.1, 5
BUSINESSES = ferries.FOLDER.parent
URGENT = "This is urgent: may I bring my dog on tonight's crossing?"


class Wait(NamedTuple):
    others: int  # Mails of the burst that were finished between its arrival and its turn.
    seconds: float  # From its arrival to its outcome.


def test_a_burst_drains_steadily_and_holds_nobody_up(
    transactional_db, workspace, other_workspace, mailroom, tmp_path
):
    Desk(other_workspace, mailroom)
    pace()  # So that loading the model is not in a sample.
    with Dovecot() as room:
        burst = flood(workspace, room)
        options = {"DATABASE_URL": database_url(), "CONNECT_WORKERS": str(settings.CONNECT_WORKERS)}
        with started("serve", tmp_path / "log", **options) as connect:
            times, sizes, waits, costs = [time.monotonic()], [], {}, [cost_of(connect)]
            paces = []
            for tenth in range(10):
                if tenth in (0, 5):  # While most is still on the mail server, and once all is in the queue.
                    drained_to(burst, (tenth + 0.1) * MAILS / 10)
                    waits[f"an urgent mail at {10 * tenth + 1}%"] = wait_of(room, URGENT, burst)
                    waits[f"a neighbour's mail at {10 * tenth + 1}%"] = wait_of(mailroom, QUESTION, burst)
                paces.append(statistics.mean(drained_to(burst, (tenth + 1) * MAILS / 10)))
                costs.append(cost_of(connect))
                times.append(time.monotonic())
                sizes.append(memory_of(connect))
            eventually(lambda: not burst.filter(state=State.WAITING).exists())
            cost = cost_of(connect).each(MAILS, since=costs[0])
        answered = [mail["To"] for mail in room.sent]

    tenths = [end - start for start, end in pairwise(times)]
    slowing, growth = tenths[-1] / tenths[0], statistics.mean(sizes[-3:]) / statistics.mean(sizes[:3])
    print(f"\n{MAILS} mails: {3600 * MAILS / sum(tenths):,.0f} an hour, {len(answered)} answered")
    print(f"a mail: {cost}")
    print("seconds a tenth:", *(f"{one:.0f}" for one in tenths))
    spent = [end.each(MAILS / 10, since=start) for start, end in pairwise(costs)]
    print("core-seconds a mail in each, Connect's:", *(f"{one.connect_seconds:.2f}" for one in spent))
    print("and Postgres's:", *(f"{one.postgres_seconds:.2f}" for one in spent))
    print("the machine's own pace in each, as ms for one fixed job:", *(f"{1000 * one:.1f}" for one in paces))
    print(f"the last tenth against the first: {slowing:.2f}× (target ≤ {MOST_SLOWING}×)")
    print("GB after each:", *(f"{one / GB:.2f}" for one in sizes))
    print(f"the last three against the first three: {growth:.2f}× (target ≤ {MOST_GROWTH}×)")
    for what, wait in waits.items():
        print(f"{what} waited for {wait.others} others (target ≤ {A_FEW}), done in {wait.seconds:.1f} s")
    assert (burst.count(), burst.filter(state=State.FAILED).count()) == (MAILS, 0)
    assert len(answered) == len(set(answered)) > 0
    assert slowing <= MOST_SLOWING
    assert growth <= MOST_GROWTH
    assert max(wait.others for wait in waits.values()) <= A_FEW


def flood(workspace, room):
    for file in sorted(BUSINESSES.glob("*/knowledge/*")):
        sources.add_file(workspace, f"{file.parents[1].name} {file.name}", file.read_bytes())
    Policy.objects.create(workspace=workspace, auto_send_email=True)
    Intake.objects.update_or_create(workspace=workspace, defaults={"daily_allowance": 2 * MAILS})
    Mailbox.objects.create(workspace=workspace, address=SUPPORT, **room.settings)
    files = sorted(BUSINESSES.glob("*/mail.jsonl"))
    mails = [json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    ordinary = [one for one in mails if not sounds_urgent(one["subject"], one["body"])]
    picked = random.Random(SEED).sample(list(islice(cycle(ordinary), MAILS)), MAILS)
    with room.client() as client:
        for number, one in enumerate(picked):
            client.append("INBOX", eml(one["body"], one["subject"], f"c{number}@burst.example"))
    return Message.within(workspace).filter(ours=False, sender__endswith="@burst.example")


def done(messages):
    return messages.exclude(state=State.WAITING, step__in={"", *Step} - {Step.SEND}).count()


def drained_to(burst, count):
    """Returns samples of the machine's pace meanwhile, which tell a slowing host from a slowing Connect."""
    seen, news, paces = 0, time.monotonic(), [pace()]
    while (now := done(burst)) < count:
        seen, news = (now, time.monotonic()) if now > seen else (seen, news)
        assert time.monotonic() - news < 120, f"Stuck at {seen} mails"
        paces.append(pace())
        time.sleep(0.5)
    return paces


def pace():
    began = time.thread_time()
    embed([URGENT])
    return time.thread_time() - began


def wait_of(room, text, burst):
    sender = f"waiting{Message.objects.count()}@post.example"
    mail, worked = Message.objects.filter(sender=sender), burst.exclude(state=State.DROPPED)
    room.deliver(eml(text, sender=sender))
    began, before = time.monotonic(), done(worked)
    eventually(mail.exclude(state=State.WAITING, step="").exists)
    others = done(worked) - before
    eventually(lambda: done(mail))
    return Wait(others, time.monotonic() - began)
