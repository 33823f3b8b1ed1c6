"""Who was sent what a Fact no longer says."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet, Subquery
from pgvector.django import CosineDistance

from autonomy.models import Citation, Draft, Outgoing
from autonomy.terms import Verdict
from connect_site.language.sentences import split_sentences
from connect_site.language.terms import words
from connect_site.workspaces.models import Workspace
from knowledge.alike import vector
from knowledge.models import Disagreement, Fact
from mail.models import Message, Thread
from mail.terms import State

REWORDS = 0.6  # Cosine from which a new sentence under the same heading takes the place of one that has gone.
MOST_COMPARED = 3


@dataclass(frozen=True)
class Telling:
    thread: Thread
    mail: Message  # Ours. The last in its thread that said it.
    sentences: tuple[str, ...]
    knows_better: bool  # A later reply to this customer rests on what is right now.

    @property
    def words(self) -> str:
        return " ".join(self.sentences)

    @property
    def at(self) -> datetime:
        return self.mail.created_at

    @property
    def uncertain(self) -> bool:
        return self.mail.state == State.UNCERTAIN


def tellings(fact: Fact) -> list[Telling]:
    """One for each thread, newest first."""
    right = right_now(fact)
    citations = _sent().filter(version__fact__in=[fact, right] if right else [fact])
    rows = citations.order_by("sentence__position").values_list("mail", "version__text", "sentence__text")
    said: dict[UUID, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for mail_id, version, sentence in rows:
        said[mail_id][version].append(sentence)
    mails = Message.objects.filter(pk__in=said).select_related("thread__contact", "thread__mailbox")
    now, found = right.text if right else "", {}
    informed: dict[UUID | None, set[str]] = defaultdict(set)  # The words of the present version, by contact.
    for mail in mails.defer("text", "words").order_by("-created_at"):
        if not (thread := mail.thread):
            continue
        wrong = [one for then, told in said[mail.pk].items() for one in _outdated(told, then, now)]
        if wrong and thread not in found:
            news = set(words(now)).difference(*map(words, said[mail.pk].keys() - {now}))
            heard = informed[thread.contact_id]
            knows_better = bool(heard) and (bool(news & heard) or not news)
            found[thread] = Telling(thread, mail, tuple(dict.fromkeys(wrong)), knows_better)
        elif now in said[mail.pk] and mail.state == State.SENT:
            informed[thread.contact_id].update(*map(words, said[mail.pk][now]))
    return list(found.values())


def right_now(fact: Fact) -> Fact | None:
    """What is right now: the Fact itself or, once it is retired, the one that has taken its place."""
    if not fact.retired:
        return fact
    in_use = Fact.within(fact.workspace).filter(retired=False)
    if fact.vanished:
        found = _rewording(fact, in_use)
    else:
        settled = Disagreement.objects.filter(settled=True)
        preferred = Q(pk__in=settled.filter(first=fact).values("second"))
        preferred |= Q(pk__in=settled.filter(second=fact).values("first"))
        found = in_use.filter(preferred).order_by("created_at").last()
    return in_use.filter(text=fact.text).first() or found  # It may only have moved, or been there twice.


def changed_since_told(workspace: Workspace) -> QuerySet[Fact]:
    """The Facts for which `tellings` may find somebody, the most lately told first."""
    sent = _sent().filter(version__fact=OuterRef("pk"))
    corrected = Q(version__gt=1) & Exists(sent.exclude(version__text=OuterRef("text")))
    changed = Fact.within(workspace).filter(corrected | (Q(retired=True) & Exists(sent)))
    last_told = Subquery(sent.order_by("-created_at").values("created_at")[:1])
    return changed.alias(last_told=last_told).order_by("-last_told", "pk")


def sentences_of(text: str) -> list[str]:
    return [sentence for line in text.splitlines() for sentence in split_sentences(line)]


def _rewording(fact: Fact, in_use: QuerySet[Fact]) -> Fact | None:
    """What was there while the Fact was still cited is its neighbour, and no replacement."""
    cited = Citation.objects.filter(version__fact=fact).aggregate(last=Max("created_at"))["last"]
    newer = in_use.filter(
        source=fact.source_id, heading=fact.heading, created_at__gt=cited or fact.created_at
    )
    alike = newer.filter(embedding_model=fact.embedding_model)
    near = [
        *alike.order_by(CosineDistance("embedding", fact.embedding))[:MOST_COMPARED],
        *newer.exclude(embedding_model=fact.embedding_model),  # While the search model is being changed.
    ]
    # By their texts alone, since the heading that they share would make any two seem alike.
    likeness = {other: float(vector(other.text) @ vector(fact.text)) for other in near}
    return max(
        (other for other in near if likeness[other] >= REWORDS), key=likeness.__getitem__, default=None
    )


def _sent() -> QuerySet[Any]:
    """In the very text that left for a customer, and did not bounce."""
    outgoing = "sentence__revision__draft__outgoing"
    return Citation.objects.filter(
        sentence__verdict=Verdict.SUPPORTED,
        sentence__revision__draft__purpose__in=[Draft.Purpose.REPLY, Draft.Purpose.FOLLOW_UP],
        **{
            f"{outgoing}__revision": F("sentence__revision"),
            f"{outgoing}__status__in": [Outgoing.Status.SENT, Outgoing.Status.UNCERTAIN],
            f"{outgoing}__mail__state__in": [State.SENT, State.UNCERTAIN],
        },
    ).annotate(mail=F(f"{outgoing}__mail"))


def _outdated(told: Sequence[str], then: str, now: str) -> Sequence[str]:
    """A sentence that the correction left alone is still right, unless the correction only adds to it."""
    before, after = set(sentences_of(then)), set(sentences_of(now))
    if before == after:
        return []
    if before < after:
        return told
    only_figures = all(word.isdigit() for word in set(words(then)) ^ set(words(now)))

    def stands(one: str) -> bool:
        """Also when it left out the clause, such as a price, whose figure has changed."""
        return set(sentences_of(one)) <= after or (only_figures and f"{one.rstrip('.')} and " in now)

    return [one for one in told if not stands(one)]
