"""Brings a Source's stored Facts into line with what its text now states."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import Q

from connect_site.ai.encoders import EMBEDDING_MODEL, embed
from connect_site.workspaces.models import User
from knowledge.derivation.statement import Statement
from knowledge.models import Conflict, Fact, FactVersion, Source
from knowledge.wording import fingerprints

Vectors = dict[str, Any]  # By `Fact.statement`.

_BATCH = 500
_PLACE = ("derived_text", "start", "end", "shape", "passage", "retired", "vanished")
_MEANING = ("heading", "embedding", "embedding_model")


def embed_new(source: Source, statements: Sequence[Statement]) -> Vectors:
    """The slow part, done before the transaction opens."""
    stored = Fact.objects.filter(source_id=source.pk, embedding_model=EMBEDDING_MODEL)
    known = set(stored.values_list("heading", "derived_text"))
    new = [Fact(heading=s.heading, text=s.text) for s in statements if (s.heading, s.text) not in known]
    texts = list(dict.fromkeys(fact.statement for fact in new))
    return dict(zip(texts, embed(texts), strict=True))


def lock_knowledge(workspace_id: UUID) -> None:
    """One change at a time in a workspace, or two imports could each miss their conflict with the other."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"knowledge {workspace_id}"])


def store(source: Source, statements: Sequence[Statement], vectors: Vectors) -> list[Fact]:
    """Returns the Facts that came, went or changed their heading."""
    stored = list(source.facts.defer("embedding", "words").order_by("retired", "start"))
    before = {fact.pk: _state(fact) for fact in stored}
    kept = _pair_up(statements, stored)
    added: list[Fact] = []
    reworded: list[Fact] = []
    for index, statement in enumerate(statements):
        fact = kept.get(index) or Fact(workspace_id=source.workspace_id, source=source, text=statement.text)
        _place(fact, statement)
        if (fact.heading, fact.embedding_model) != (statement.heading, EMBEDDING_MODEL):
            fact.heading = statement.heading
            index_fact(fact, vectors.get(fact.statement))
            (reworded if index in kept else added).append(fact)
    for fact in set(stored) - set(kept.values()):
        _lose_place(fact)

    moved = [fact for fact in stored if _state(fact) != before[fact.pk]]
    Fact.objects.bulk_update(moved, _PLACE, _BATCH)
    Fact.objects.bulk_update(reworded, _MEANING, _BATCH)
    Fact.objects.bulk_create(added, _BATCH)
    FactVersion.objects.bulk_create(map(version_of, added), _BATCH)
    return [*added, *reworded, *(fact for fact in moved if fact.retired != before[fact.pk]["retired"])]


def index_fact(fact: Fact, vector: Any = None) -> None:
    """Sets what search and the conflict check find a Fact by."""
    fact.embedding = embed([fact.statement])[0] if vector is None else vector
    fact.embedding_model = EMBEDDING_MODEL
    fact.wordings = fingerprints(fact.text)


def withdraw(fact: Fact, *, by: User | None) -> None:
    """A retirement is a version too, so that the history says who did it."""
    fact.refresh_from_db()
    if fact.retired and not fact.vanished:
        return
    fact.retired, fact.vanished = True, False
    fact.version += 1
    fact.save(update_fields=["retired", "vanished", "version"])
    version_of(fact, by).save()
    Conflict.objects.filter(Q(first=fact) | Q(second=fact), settled=False).delete()


def version_of(fact: Fact, by: User | None = None) -> FactVersion:
    return FactVersion(workspace_id=fact.workspace_id, fact=fact, number=fact.version, text=fact.text, by=by)


def _pair_up(statements: Sequence[Statement], stored: Sequence[Fact]) -> dict[int, Fact]:
    """The stored Fact for each statement that has one, surest pairings first."""
    pairs: dict[int, Fact] = {}
    ways: tuple[tuple[Callable[[Statement], object], Callable[[Fact], object]], ...] = (
        (lambda s: (s.heading, s.text), lambda fact: (fact.heading, fact.derived_text)),
        (lambda s: s.text, lambda fact: fact.derived_text),  # A heading was renamed.
        (lambda s: s.text, lambda fact: fact.text),  # The Source has caught up with staff.
    )
    for of_statement, of_fact in ways:
        taken = set(pairs.values())
        free: dict[object, deque[Fact]] = defaultdict(deque)
        for fact in stored:
            if fact not in taken:
                free[of_fact(fact)].append(fact)
        for index, statement in enumerate(statements):
            if index not in pairs and (alike := free.get(of_statement(statement))):
                pairs[index] = alike.popleft()
    return pairs


def _place(fact: Fact, statement: Statement) -> None:
    fact.derived_text, fact.shape, fact.passage = statement.text, statement.shape, statement.passage
    fact.start, fact.end = statement.start, statement.end
    if fact.vanished:
        fact.retired = fact.vanished = False


def _lose_place(fact: Fact) -> None:
    """What staff wrote outlives the text that it corrected; the rest is retired."""
    fact.start = fact.end = fact.passage = 0
    if fact.text == fact.derived_text and not fact.retired:
        fact.retired = fact.vanished = True


def _state(fact: Fact) -> dict[str, object]:
    return {name: getattr(fact, name) for name in _PLACE}
