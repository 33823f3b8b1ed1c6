"""Ninety days of an invented shop's mail, written straight into the tables."""

import random
import uuid
from collections import defaultdict
from dataclasses import asdict
from datetime import timedelta
from itertools import accumulate

from django.db import connection, transaction
from django.db.models import NOT_PROVIDED
from django.utils import timezone
from psycopg.types.json import Jsonb

from assistant.dashboard import tallies
from assistant.models import StaleDay
from assistant.onboarding import checklist
from autonomy.gates import Case, Code, judge
from autonomy.models import Citation, Decision, Draft, FollowUp, Note, Outgoing, Revision, Sentence
from connect_site.ai.models import Usage
from connect_site.workspaces.models import Role, Workspace
from knowledge import sources
from knowledge.models import Asking, FactVersion, Gap
from mail.models import Contact, Mailbox, Message, Thread
from mail.terms import NEED_A_PERSON, Priority, State
from tests.conftest import member
from tests.support.desk import ANSWER, KNOWLEDGE

COMMON_WORD = "delivery"  # In about a third of the threads.
RARE_WORD = "narwhal"  # In five, at any size.
REGULAR = "regular.customer@post.example"  # Wrote those five.

ENDINGS = {
    State.ANSWERED_AUTOMATICALLY: 50,
    State.ANSWERED_BY_PERSON: 33,
    State.HELD: 8,
    State.DISCARDED: 4,
    State.NO_REPLY_NEEDED: 3.5,
    State.FAILED: 1,
    State.WAITING: 0.5,
}
HOLDS = {
    Code.LOW_CONFIDENCE: 35, Code.FOR_A_PERSON: 20, Code.ESCALATED: 15, Code.EXISTING_CUSTOMER: 10,
    Code.PRICING: 8, Code.UNSUPPORTED: 6, Code.ATTACHMENT: 4, Code.LANGUAGE: 2,
}  # fmt: skip
TOPICS = (COMMON_WORD, COMMON_WORD, "returns", "warranty", "paddles", "sizing")
NAMES = ("Ana", "Bo", "Cyrus", "Dina", "Emeka", "Fay", "Goran", "Hana", "Ivo", "June", "Kofi", "Lena")
SYLLABLES = [first + second for first in "bdfgklmprstv" for second in ("a", "en", "o", "ur", "il")]
GATES = [asdict(result) for result in judge(Case(text="", confidence=90, threshold=80, auto_send=True))]


class BusyWorkspace:
    def __init__(self, threads):
        self.random, self.now, self.size = random.Random(7), timezone.now(), threads
        self.pending = defaultdict(list)
        self.workspace = Workspace.objects.create(name="Tern Kayaks", slug="tern", time_zone="Europe/London")
        self.manager = member(self.workspace, "Mel", Role.MANAGER)
        self.people = [self.manager, *(member(self.workspace, name, Role.STAFF) for name in NAMES[:4])]
        self.mailboxes = [
            Mailbox.objects.create(workspace=self.workspace, address=f"{name}@tern.example", connected=False)
            for name in ("help", "sales")
        ]
        sources.add_text(self.workspace, "Tern Kayaks", KNOWLEDGE)
        self.version = FactVersion.objects.get(text=ANSWER)
        self.vocabulary = ["".join(self.random.choices(SYLLABLES, k=3)) for _ in range(20_000)]
        self.zipf = list(accumulate(1 / rank for rank in range(1, len(self.vocabulary) + 1)))
        checklist.close(self.workspace)
        self._fill()

    def _fill(self):
        with transaction.atomic(), connection.cursor() as cursor:
            # Without triggers it loads in a fraction of the time. Threads get their state below instead.
            cursor.execute("SET LOCAL session_replication_role = replica")
            contacts = [self._contact() for _ in range(self.size * 7 // 10)]
            regular = self._contact(REGULAR)
            self.gaps = [self._gap() for _ in range(self.size // 50)]
            for number in range(self.size):
                started = self.now - timedelta(days=89.9 * (1 - number / self.size))
                if number % (self.size // 5) == self.size // 10:
                    self.random.seed(f"regular {5 * number // self.size}")  # The same thread at any size.
                    self.held_thread = self._thread(regular, started, RARE_WORD, State.HELD, rounds=2)
                else:
                    ending, rounds = self._weighted(ENDINGS), self._weighted({1: 85, 2: 12, 3: 3})
                    contact, topic = self.random.choice(contacts), self.random.choice(TOPICS)
                    self._thread(contact, started, topic, ending, rounds)
                if number % 4 == 0:
                    self._mail(None, "news@paddling.example", started, "offers", state=State.DROPPED)
                if number % 5000 == 0:
                    self._flush(cursor)
            self._flush(cursor)
        self._vacuum()
        StaleDay.objects.bulk_create(
            StaleDay(workspace=self.workspace, at=self.now - timedelta(hours=12 * step))
            for step in range(181)
        )
        while StaleDay.objects.exists():
            tallies.sweep()
        self._vacuum()

    def _thread(self, contact, at, topic, ending, rounds):
        waits = ending in NEED_A_PERSON or ending == State.WAITING
        code = self._weighted(HOLDS)
        thread = self._add(
            Thread,
            at,
            mailbox_id=self.mailboxes[self.random.random() < 0.2].pk,
            contact_id=contact["id"],
            subject=f"About {topic}",
            priority=self._weighted({Priority.URGENT: 3, Priority.HIGH: 12, Priority.NORMAL: 85}).value,
            owner_id=self.random.choice(self.people).pk if self.random.random() < 0.4 else None,
            stage="open" if waits else "resolved",
            state=ending,
            code=code if ending == State.HELD else "",
            reason=code.label if ending == State.HELD else "",
        )
        for state in [State.ANSWERED_BY_PERSON] * (rounds - 1) + [ending]:
            thread["since"] = at
            self._round(thread, contact, at, topic, state, code)
            at = min(self.now, at + timedelta(hours=self.random.uniform(4, 48)))
        if ending == State.ANSWERED_BY_PERSON:
            self._what_staff_did(thread, at)
        elif ending == State.DISCARDED and self.random.random() < 0.3:
            thread["stage"] = "spam"
        return thread["id"]

    def _round(self, thread, contact, at, topic, state, code):
        why = {name: thread[name] for name in ("code", "reason")} if state == State.HELD else {}
        mail = self._mail(thread, contact["address"], at, topic, state=state, **why)
        if state in (State.NO_REPLY_NEEDED, State.WAITING, State.FAILED):
            return
        automatic = state == State.ANSWERED_AUTOMATICALLY
        status = state if state in (State.HELD, State.DISCARDED) else "sent"
        why = {} if automatic else {"code": code, "reason": code.label}
        draft = self._add(
            Draft,
            at,
            thread_id=thread["id"],
            status=status,
            writer="model",
            confidence=90,
            gates=GATES,
            **why,
        )
        self.pending[Draft.messages.through].append({"draft_id": draft["id"], "message_id": mail["id"]})
        revision = self._revision(draft, at, 1, f"Hello,\n\n{ANSWER}")
        tokens = {"input_tokens": 1500, "output_tokens": 200, "milliseconds": 2000}
        self._add(Usage, at, purpose="draft", model="model", cost="0.005", **tokens)
        logged = {"thread_id": thread["id"], "draft_id": draft["id"]}
        self._add(Decision, at, outcome="released" if automatic else "held", **logged)
        if not automatic and code == Code.LOW_CONFIDENCE:
            gap = self.gaps[int(len(self.gaps) * self.random.random() ** 3)]
            self._add(Asking, at, gap_id=gap["id"], message_id=mail["id"], question=gap["question"])
        if status != "sent":
            return
        by = None if automatic else self.random.choice(self.people).pk
        at = min(self.now, at + timedelta(seconds=self.random.lognormvariate(3 if automatic else 8.5, 1.2)))
        if by and self.random.random() < 0.45:
            revision = self._revision(draft, at, 2, f"{revision['text']} {self._words(12)}.", by_id=by)
        if by:
            self._add(Decision, at, outcome="released", by_id=by, **logged)
        reply = self._mail(thread, "help@tern.example", at, topic, state=State.SENT, ours=True)
        mail["reply_id"] = reply["id"]
        self._add(
            Outgoing, at, draft_id=draft["id"], revision_id=revision["id"], answers_id=mail["id"],
            mail_id=reply["id"], by_id=by, status="sent", not_before=at,
        )  # fmt: skip
        self._add(Decision, at, outcome="sent", by_id=by, **logged)

    def _what_staff_did(self, thread, at):
        by, luck = self.random.choice(self.people).pk, self.random.random()
        if luck < 0.1:
            done = at if luck < 0.08 else None
            thread["stage"] = "resolved" if done else "waiting"
            self._add(
                FollowUp, at, thread_id=thread["id"], promise="We will write again.", owner_id=by,
                due_at=at + timedelta(days=2), done_at=done, drafted=True,
            )  # fmt: skip
        elif luck < 0.2:
            self._add(Note, at, thread_id=thread["id"], text=self._words(10), by_id=by)
        elif luck < 0.22:
            thread |= {"stage": "waiting", "snoozed_until": self.now + timedelta(days=100 * luck)}

    def _mail(self, thread, sender, at, topic, **fields):
        identity = f"{self.random.getrandbits(128):x}"
        return self._add(
            Message,
            at,
            mailbox_id=thread["mailbox_id"] if thread else self.mailboxes[0].pk,
            thread_id=thread and thread["id"],
            identity=identity,
            message_id=f"<{identity}@post.example>",
            sender=sender,
            subject=f"About {topic}",
            text=f"Hello,\n\nI am writing about {topic}. {self._words(self.random.randint(15, 60))}?",
            received_at=at,
            **fields,
        )

    def _revision(self, draft, at, number, text, **fields):
        revision = self._add(Revision, at, draft_id=draft["id"], number=number, text=text, **fields)
        of = {"revision_id": revision["id"]}
        self._add(Sentence, at, position=0, text="Hello,", verdict="courtesy", **of)
        sentence = self._add(Sentence, at, position=1, text=ANSWER, verdict="supported", **of)
        self._add(Citation, at, sentence_id=sentence["id"], version_id=self.version.pk)
        return revision

    def _contact(self, address=None):
        name = self.random.choice(NAMES)
        address = address or f"{name.lower()}.{self.random.getrandbits(48):x}@post.example"
        return self._add(Contact, self.now, address=address, name=f"{name} {self._words(1).title()}")

    def _gap(self):
        embedding = str([round(self.random.random(), 3) for _ in range(384)])
        question = f"Do you sell {self._words(3)}?"
        return self._add(Gap, self.now, question=question, embedding=embedding, embedding_model="invented")

    def _words(self, count):
        return " ".join(self.random.choices(self.vocabulary, cum_weights=self.zipf, k=count))

    def _weighted(self, weights):
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _add(self, table, at, **fields):
        pk = uuid.UUID(int=self.random.getrandbits(128), version=4)
        row = {"id": pk, "workspace_id": self.workspace.pk, "created_at": at, **fields}
        self.pending[table].append(row)
        return row

    def _flush(self, cursor):
        for model, rows in self.pending.items():
            fields = [
                field
                for field in model._meta.concrete_fields
                if not field.generated
                and (
                    field.attname in rows[0]
                    or not (field.primary_key or field.db_default is not NOT_PROVIDED)
                )
            ]
            usual = {field.attname: field.get_default() for field in fields}
            json = [field.attname for field in fields if field.get_internal_type() == "JSONField"]
            columns = ", ".join(f'"{field.column}"' for field in fields)
            with cursor.copy(f"COPY {model._meta.db_table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    values = usual | row
                    values |= {name: Jsonb(values[name]) for name in json}
                    copy.write_row([str(one) if isinstance(one, str) else one for one in values.values()])
        self.pending.clear()

    def _vacuum(self):
        """What autovacuum would have done over those ninety days."""
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
