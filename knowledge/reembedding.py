"""After a change of search model, gives every Fact and gap a new vector. A job in `background.JOBS`."""

from typing import Any, NamedTuple
from zlib import crc32

from django.db import connection, transaction
from django.db.models import QuerySet

from connect_site.ai.encoders import search_model
from connect_site.workspaces.models import Workspace
from knowledge import gaps
from knowledge.models import Fact, Gap
from knowledge.storing import lock_knowledge
from knowledge.vectors import embedded, stale

FACTS_AT_ONCE = 64  # About a second's work for a model of twelve layers.
GAPS_AT_ONCE = 8  # Each has up to eleven wordings.
MODELS_LOCK = 0x656D6264  # Each group of workers holds this with its model's number, shared.


class Progress(NamedTuple):
    done: int
    total: int
    waits: bool  # For workers that all name this model.


def left() -> int:
    """How many Facts and gaps, in all workspaces, are still to do."""
    return sum(stale(kind.objects.all()).count() for kind in (Gap, Fact))


def progress(workspace: Workspace) -> Progress | None:
    """None when the workspace has nothing to do."""
    if not (to_do := sum(stale(kind.within(workspace)).count() for kind in (Gap, Fact))):
        return None
    total = sum(kind.within(workspace).count() for kind in (Gap, Fact))
    return Progress(total - to_do, total, waits=not workers_agree())


def announce() -> None:
    """Says which model this group of workers names, for as long as its connection lasts."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock_shared(%s, %s)", [MODELS_LOCK, _number()])


def workers_agree() -> bool:
    """Until they do, nothing is embedded again, or each machine would undo another's work for ever."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT objid FROM pg_locks JOIN pg_database ON oid = database AND datname = current_database()"
            " WHERE locktype = 'advisory' AND classid = %s AND objsubid = 2",
            [MODELS_LOCK],
        )
        return set(cursor.fetchall()) == {(_number(),)}


class _Gaps:
    def due(self) -> QuerySet[Gap]:
        return _due(Gap)

    def step(self, first: Gap) -> None:
        some = list(_like(first).only("question")[:GAPS_AT_ONCE])
        for gap in some:
            gaps.centre_of(gap)  # The slow part is cached, so it is done before the lock.
        with transaction.atomic():
            lock_knowledge(first.workspace_id)
            for gap in some:
                gaps.centre(gap)


class _Facts:
    def due(self) -> QuerySet[Fact]:
        return _due(Fact)

    def step(self, first: Fact) -> None:
        some = list(_like(first).only("heading", "text")[:FACTS_AT_ONCE])
        vectors = embedded([fact.statement for fact in some])
        with transaction.atomic():
            lock_knowledge(first.workspace_id)
            for fact in some:
                vector, model = vectors[fact.statement]
                unchanged = Fact.objects.filter(pk=fact.pk, heading=fact.heading, text=fact.text)
                unchanged.update(embedding=vector, embedding_model=model)


JOBS = (_Gaps(), _Facts())


def _due(kind: Any) -> QuerySet[Any]:
    rows = stale(kind.objects.only("workspace", "embedding_model").order_by("embedding_model"))
    return rows if rows.query.is_empty() or workers_agree() else rows.none()


def _like(row: Fact | Gap) -> QuerySet[Any]:
    return type(row).objects.filter(embedding_model=row.embedding_model, workspace=row.workspace_id)


def _number() -> int:
    return crc32(search_model().encode()) >> 1
