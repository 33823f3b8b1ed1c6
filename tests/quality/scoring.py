"""What Connect, and the simple rule that it has to beat, do with a business's labelled mail."""

from dataclasses import dataclass
from itertools import groupby

from assistant.rehearsals import rehearsing
from autonomy.models import Policy
from connect_site.ai.encoders import embed
from knowledge.search import searchable
from tests.quality import labelled
from tests.support.mailroom import eml

LONGEST_REPLY = 1500


@dataclass(frozen=True)
class Tried:
    mail: labelled.Mail
    reply: str
    score: float  # It is sent at any threshold up to this. Zero if it is held whatever the threshold.

    @property
    def right(self):
        return len(self.reply) <= LONGEST_REPLY and self.mail.is_answered_by(self.reply)


def by_connect(mailbox, mails):
    Policy.objects.filter(workspace=mailbox.workspace).update(threshold=50)
    for number, mail in enumerate(mails):
        done = rehearsing.rehearse(mailbox, eml(mail.body, mail.subject, f"c{number}@post.example"))
        yield Tried(mail, done.reply or "", done.confidence if done.outcome == "send" else 0.0)


def by_nearest_passage(mailbox, mails):
    facts = searchable(mailbox.workspace).order_by("source", "start")
    grouped = (list(some) for _, some in groupby(facts, lambda fact: (fact.source_id, fact.passage)))
    passages = [" ".join([some[0].heading, *(fact.text for fact in some)]) for some in grouped]
    likeness = embed([f"{mail.subject}\n{mail.body}" for mail in mails]) @ embed(passages).T
    return [
        Tried(mail, passages[row.argmax()], float(row.max()))
        for mail, row in zip(mails, likeness, strict=True)
    ]


def figures(tried, threshold):
    """Right replies sent, replies sent, and mails that the knowledge answers."""
    sent = [one for one in tried if one.score >= threshold]
    return sum(one.right for one in sent), len(sent), sum(one.mail.answerable for one in tried)
