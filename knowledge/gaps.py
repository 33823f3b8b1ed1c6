"""The doors through which gaps are opened, regrouped and answered."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.db.models import F, Max, QuerySet
from pgvector.django import CosineDistance

from connect_site.ai.encoders import EMBEDDING_MODEL, embed_for_search, search_model
from connect_site.errors import Refused
from connect_site.runtime.tasks import queue
from connect_site.workspaces.models import User, Workspace
from knowledge import alike, sources
from knowledge.models import Asking, Gap, Source
from knowledge.storing import lock_knowledge
from knowledge.vectors import Embedding
from mail.models import Message

MOST_GAPS = 5  # Compared with a new question,
MOST_WORDINGS = 10  # each by its latest wordings.


@transaction.atomic
def note(message: Message, questions: Sequence[str]) -> None:
    """Files each question under the open gap that asks the same, or under a new one."""
    noted = message.askings.filter(gap__answer=None).values_list("question", flat=True)
    if not (questions := [question for question in dict.fromkeys(questions) if question not in noted.all()]):
        return
    for question in questions:
        _asking_the_same(message, question)  # The slow reading is cached, so it is done before the lock.
    lock_knowledge(message.workspace_id)  # Or two alike questions, worked at once, would open two gaps.
    for question in questions:
        gap, *bridged = _asking_the_same(message, question) or [_open(message.workspace, question)]
        Asking.objects.get_or_create(
            workspace=message.workspace, gap=gap, message=message, defaults={"question": question}
        )
        for other in bridged:
            _absorb(gap, other)
        centre(gap)


@transaction.atomic
def answer(gap: Gap, question: str, text: str, *, by: User | None = None) -> Source:
    """Closes a gap with new knowledge, and has its threads drafted again. Staff may tidy `question`."""
    source = sources.add_answer(gap.workspace, question, text)
    if not Gap.objects.filter(pk=gap.pk, answer=None).update(answer=source, question=source.title):
        raise Refused("Somebody has just answered this gap, or merged it into another.")
    queue("autonomy.gaps.waiting.redraft_all", gap.pk, by and by.pk)
    return source


@transaction.atomic
def merge(other: Gap, *, into: Gap) -> None:
    lock_knowledge(into.workspace_id)
    if Gap.within(into.workspace).filter(pk__in=[other.pk, into.pk], answer=None).count() != 2:
        raise Refused("Choose two different gaps that are both still open.")
    _absorb(into, other)
    centre(into)


@transaction.atomic
def split_off(asking: Asking) -> Gap:
    """Gives a wording, with everybody who used it, a gap of its own."""
    lock_knowledge(asking.workspace_id)
    gap = Gap.objects.filter(askings=asking, answer=None).first()
    rest = gap and gap.askings.exclude(question=asking.question).order_by("created_at").first()
    if not gap or not rest:
        raise Refused("That question is already a gap of its own, or has been answered.")
    own = _open(gap.workspace, asking.question)
    gap.askings.filter(question=asking.question).update(gap=own)
    Gap.objects.filter(pk=gap.pk, question=asking.question).update(question=rest.question)
    centre(gap)
    return own


def nearest(workspace: Workspace, probe: Embedding) -> QuerySet[Gap]:
    """The open gaps, the most alike first."""
    comparable = Gap.within(workspace).filter(answer=None, embedding_model=probe.model)
    return comparable.defer("embedding").order_by(CosineDistance("embedding", probe.vector), "created_at")


def centre(gap: Gap) -> None:
    Gap.objects.filter(pk=gap.pk).update(embedding=centre_of(gap), embedding_model=search_model())


def centre_of(gap: Gap) -> Any:
    """A gap is looked for by all its wordings, and not only by the first."""
    return sum(_embedding(wording, search_model()).vector for wording in _wordings(gap))


def _asking_the_same(message: Message, question: str) -> list[Gap]:
    """The oldest first. There are several if this wording shows that they were one all along."""
    asked = [_embedding(question, model) for model in dict.fromkeys([EMBEDDING_MODEL, search_model()])]
    near = [gap for one in asked for gap in nearest(message.workspace, one)[:MOST_GAPS]]
    same = alike.matches(question, {gap: _wordings(gap) for gap in near})
    # A gap with an asking older than itself was arranged by staff, whose choice stands.
    if len(same) > 1 and Asking.objects.filter(gap__in=same, created_at__lt=F("gap__created_at")).exists():
        return same[:1]
    return sorted(same, key=lambda gap: gap.created_at)


def _wordings(gap: Gap) -> list[str]:
    latest = gap.askings.values("question").annotate(at=Max("created_at")).order_by("-at")[:MOST_WORDINGS]
    return list(dict.fromkeys([gap.question, *(row["question"] for row in latest)]))


def _open(workspace: Workspace, question: str) -> Gap:
    vector, model = _embedding(question, search_model())
    return Gap.objects.create(workspace=workspace, question=question, embedding=vector, embedding_model=model)


def _absorb(gap: Gap, other: Gap) -> None:
    other.askings.exclude(message__askings__gap=gap).update(gap=gap)
    Gap.objects.filter(pk=other.pk).delete()


@lru_cache(maxsize=5000)
def _embedding(question: str, model: str) -> Embedding:
    built_in = model == EMBEDDING_MODEL
    return Embedding(alike.vector(question) if built_in else embed_for_search([question])[0], model)
