"""With a chat model, a reply takes little longer than the model's waits, however many Facts there are.

A mail is timed through a running Connect, from its arrival at the IMAP server to its reply's at the SMTP
server. Its bare inference is timed just before, by working it here. Both workspaces share one database.
"""

import statistics
import time
from typing import NamedTuple

from django.db import connection

from assistant import agent
from assistant.assignment import Assignment
from assistant.tasks import warm_up
from knowledge.models import Fact, Source
from mail.models import Contact, Mailbox, Thread
from tests.benchmarks import ferries, inference
from tests.benchmarks.catalogue.stocking import Shop
from tests.support.mailroom import Mailroom, eml
from tests.support.model import ScriptedModel, reply
from tests.support.running import database_url, eventually, started

WAIT, FEW, MANY = 1.0, 100, 10_000
MOST_CALLS, MOST_OVERHEAD, MOST_GROWTH = 2, 1.15, 1.10
WARM_UPS, LEAST_MAILS = 2, 6
SUBJECT = "A question"

# The mail, and what the model answers. Some are loose enough to need a second opinion.
MAILS = {
    "Can I bring fireworks in my car?": "Fireworks are not carried under any circumstances.",
    "Can I charge my electric car on board?": "Charging is not permitted on board.",
    "Are hoverboards allowed on the vessels?": "We ban electric scooters and hoverboards on every vessel.",
    "How many gas cylinders may I bring?": (
        "You may bring up to three gas cylinders per vehicle, sealed at the valve."
    ),
    "Are e-bikes accepted?": "E-bikes are accepted if the battery stays screwed to the frame.",
    "How much spare petrol can I carry?": "We limit spare petrol to one five-litre can.",
    "Do vans over 3.5 tonnes count as freight?": (
        "Vans over 3.5 tonnes count as freight, even when hired for a private house move."
    ),
    "Can passengers stay in their vehicles during the crossing?": (
        "Passengers may not stay in their vehicles during the crossing."
    ),
    "Are there rapid chargers at Port Averne?": (
        "Port Averne has four rapid chargers beside the marshalling lanes."
    ),
    "Do trailers have to be declared?": (
        "You must declare trailers separately, and the driver must be able to reverse one unaided."
    ),
    "Do you accept e-bikes?": "E-bikes are accepted if the battery stays bolted to the frame.",
    "Who straps down motorcycles?": "Our deck crew strap motorcycles down with our own padded straps.",
}


class Timing(NamedTuple):
    calls: int
    floor: float  # The waits and the bare inference.
    few: float
    many: float


class SlowModel(ScriptedModel):
    def __init__(self):
        super().__init__()
        self.wait, self.spans = 0, []
        self.says(lambda prompt: reply("Hello,", MAILS[prompt["mail"]["text"].strip()]))
        self.opinion = lambda pair: "reading room" not in pair["sentence"]

    def answer(self, request):
        start = time.perf_counter()
        time.sleep(self.wait)
        self.spans.append((start, time.perf_counter()))
        return super().answer(request)


class Business(Mailroom):
    def stock(self, size):
        """The ferries' page on vehicles, among a catalogue that makes up the number of Facts."""
        shop = Shop(f"facts-{size}", size)
        Source.within(shop.workspace).update(mailboxes=[])  # Or our mailbox would search only a fifth.
        Mailbox.within(shop.workspace).delete()  # They have no servers to be watched.
        self.mailbox = ferries.set_up(shop.workspace, self, "vehicles.md")
        extra = Fact.within(shop.workspace).count() - size
        Fact.objects.filter(pk__in=shop.ids[:extra]).delete()

    def would_send(self, text):
        workspace = self.mailbox.workspace
        contact = Contact(workspace=workspace, address="c@post.example")
        thread = Thread(workspace=workspace, mailbox=self.mailbox, contact=contact)
        return not agent.work(Assignment(thread, SUBJECT, text)).hold

    def seconds_to_answer(self, text):
        before = len(self.sent)
        with self.client() as client:
            client.append("INBOX", eml(text, SUBJECT, f"c{before}@post.example"))
            arrived_at = time.perf_counter()
        eventually(lambda: len(self.sent) > before, f"A reply to {text}")
        return self.replied_at - arrived_at

    async def handle_DATA(self, *args):
        self.replied_at = time.perf_counter()
        return await super().handle_DATA(*args)


def test_a_reply_takes_little_more_than_the_models_waits(transactional_db, settings, tmp_path):
    with SlowModel() as model, Business() as small, Business() as large:
        small.stock(FEW)
        large.stock(MANY)
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # As Postgres does by itself soon after an import.
        settings.CONNECT_LLM_URL, settings.CONNECT_LLM_MODEL = model.url, "slow"
        options = {"DATABASE_URL": database_url(), "CONNECT_LLM_URL": model.url, "CONNECT_LLM_MODEL": "slow"}
        warm_up()
        with started("serve", tmp_path / "log", **options):
            timings = list(timings_of(model, small, large))[WARM_UPS:]

    assert len(timings) >= LEAST_MAILS, "Too many of the scripted replies would be held."
    calls = max(one.calls for one in timings)
    overhead = statistics.median(one.few / one.floor for one in timings)
    growth = statistics.median(one.many / one.few for one in timings)
    _, floor, few, many = map(statistics.median, zip(*timings, strict=True))
    print(
        f"calls in sequence: at most {calls} (target ≤ {MOST_CALLS}), "
        f"in {sum(one.calls == calls for one in timings)} of {len(timings)} mails\n"
        f"arrival to SMTP: {few:.2f} s for {floor:.2f} s of waits and inference, "
        f"{overhead:.2f}× (target ≤ {MOST_OVERHEAD}×)\n"
        f"{FEW} → {MANY:,} Facts: {few:.2f} s → {many:.2f} s  {growth:.2f}× (target ≤ {MOST_GROWTH:.2f}×)"
    )
    assert calls <= MOST_CALLS
    assert overhead <= MOST_OVERHEAD
    assert growth <= MOST_GROWTH


def timings_of(model, small, large):
    for number, text in enumerate(MAILS):
        model.wait = 0
        with inference.timed() as spans:
            sent = small.would_send(text)
        if not (sent and large.would_send(text)):
            continue
        model.wait, seconds, calls = WAIT, {}, {}
        for business in (small, large) if number % 2 else (large, small):  # So that neither is always warmer.
            model.spans.clear()
            seconds[business] = business.seconds_to_answer(text)
            calls[business] = len(inference.in_sequence(model.spans))
        floor = WAIT * calls[small] + sum(inference.in_sequence(spans))
        yield Timing(max(calls.values()), floor, seconds[small], seconds[large])
