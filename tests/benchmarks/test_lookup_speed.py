"""Three lookups add little more to a mail's time than one does."""

import statistics
import time

from assistant import agent
from assistant.assignment import assignment_for
from knowledge.models import Lookup
from tests.support.orders import PASSED, PATH, SERVER, WHERE, add_lookup, order
from tests.support.website import Website

WAIT, MOST_RATIO = 0.3, 1.2
ROUNDS = 15
TOLD = {"Order": "status: Status", "Shipment": "shipping.carrier: Carrier", "Basket": "items.name: Items"}


def test_three_lookups_add_little_more_than_one(desk):
    desk.mailbox.receiving_server = SERVER
    message = desk.take(WHERE, Authentication_Results=PASSED)
    job, times = assignment_for(message.thread, [message]), {0: [], 1: [], 3: []}
    with Website() as shop:
        shop.answers[PATH] = lambda handler: time.sleep(WAIT) or (200, {}, order().encode())
        for name, told in TOLD.items():
            add_lookup(desk.workspace, shop, name=name, told=told)
        for _ in range(1 + ROUNDS):  # In turn, so that a busy moment slows all alike.
            for count, taken in times.items():
                Lookup.objects.update(on=False)
                Lookup.objects.filter(name__in=list(TOLD)[:count]).update(on=True)
                start = time.perf_counter()
                outcome = agent.work(job)
                taken.append(time.perf_counter() - start)
                assert (len(outcome.records), outcome.hold is None) == (count, count > 0)

    none, one, three = (statistics.median(taken[1:]) for taken in times.values())
    ratio = (three - none) / (one - none)
    print(f"\nNo lookup {none:.3f} s; one adds {one - none:.3f} s, three {three - none:.3f} s: {ratio:.2f}×")
    assert ratio <= MOST_RATIO
