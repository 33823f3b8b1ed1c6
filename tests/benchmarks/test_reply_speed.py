"""With the built-in writer, a mail takes little longer than the local models that it needs.

A mail's time runs from its raw bytes to its held draft or its reply at the SMTP server.
"""

import statistics
import time

from assistant.tasks import warm_up
from mail.inbound import receive
from mail.terms import State
from tests.benchmarks import ferries, inference
from tests.support.desk import fresh

WARM_UPS, MAILS = 2, 40
TARGET = 1.5


def test_a_mail_takes_little_more_than_its_inference(transactional_db, desk):
    desk.source.delete()
    ferries.add_knowledge(desk.workspace)
    times = []
    warm_up()
    for raw in ferries.mails(WARM_UPS + MAILS):
        with inference.timed() as spans:
            start = time.perf_counter()
            message = receive(desk.mailbox, raw)
            desk.run()
            times.append((time.perf_counter() - start, sum(inference.in_sequence(spans))))
        assert fresh(message).state not in (State.WAITING, State.FAILED)
    whole, bare = (statistics.median(column) for column in zip(*times[WARM_UPS:], strict=True))
    print(
        f"\nbuilt-in writer, median of {MAILS} mails: {whole:.2f} s (aim: about 1 s) for {bare:.2f} s of "
        f"inference, {whole / bare:.2f}× (target ≤ {TARGET}×); {len(desk.sent)} were sent"
    )
    assert whole / bare <= TARGET
