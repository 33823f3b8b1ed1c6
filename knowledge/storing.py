"""Brings a Source's stored Facts into line with what its text now states."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import Q

from connect_site.runtime.advisory import lock_until_commit
from connect_site.workspaces.models import User
from knowledge.derivation.statement import Statement
from knowledge.models import Disagreement, Fact, FactVersion, Source
from knowledge.models.facts import statement_of
from knowledge.pairing import overtaken, pair_up
from knowledge.rivals import fingerprints
from knowledge.vectors import Embedding, Vectors, embedded

_BATCH = 500
_PLACE = ("derived_text", "start", "end", "shape", "passage", "retired", "vanished")
_MEANING = ("heading", "text", "version", "wordings", "embedding", "embedding_model")


@dataclass
class Changes:
    added: list[Fact] = field(default_factory=list)  # Or back in the text after an absence.
    revised: list[Fact] = field(default_factory=list)  # They say something else now, as a new version.
    refiled: list[Fact] = field(default_factory=list)  # Under another heading.
    retired: list[Fact] = field(default_factory=list)
    unchanged: int = 0
    rivals: list[tuple[Fact, Fact]] = field(default_factory=list)  # A correction, and the Source's new words.
    stranded: int = 0  # Corrections whose sentence has left the text.

    @property
    def facts(self) -> list[Fact]:
        return list(dict.fromkeys([*self.added, *self.revised, *self.refiled, *self.retired]))

    def __str__(self) -> str:
        counts = {
            "new": len(self.added),
            "changed": len({*self.revised, *self.refiled} - {*self.added}),
            "retired": len(self.retired),
            "unchanged": self.unchanged,
        }
        told = ", ".join(f"{count:,} {word}" for word, count in counts.items() if count) or "none"
        if self.stranded:
            told += f". Check {self.stranded:,} that staff corrected: still in use, but no longer in the text"
        return f"Facts: {told}"


def to_embed(source: Source, statements: Sequence[Statement]) -> list[str]:
    """What `store` will need vectors for. That is the slow part, done before its transaction opens."""
    known = set()
    if not source._state.adding:
        known = set(source.facts.values_list("heading", "derived_text"))
    new = (statement_of(s.heading, s.text) for s in statements if (s.heading, s.text) not in known)
    return list(dict.fromkeys(new))


def lock_knowledge(workspace_id: UUID) -> None:
    """One change at a time in a workspace, or two imports could each miss that they disagree."""
    lock_until_commit(f"knowledge {workspace_id}")


def store(source: Source, statements: Sequence[Statement], vectors: Vectors) -> Changes:
    stored = list(source.facts.defer("embedding", "words").order_by("retired", "start"))
    before = {fact.pk: _state(fact) for fact in stored}
    kept = pair_up(statements, stored)
    corrections, changes = overtaken(statements, stored, kept), Changes()
    for index, statement in enumerate(statements):
        fact = kept.get(index) or Fact(workspace_id=source.workspace_id, source=source, text=statement.text)
        if fact.text == fact.derived_text != statement.text:
            fact.text, fact.version = statement.text, fact.version + 1
            changes.revised.append(fact)
        elif index not in kept or fact.heading != statement.heading:
            (changes.refiled if index in kept else changes.added).append(fact)
        else:
            changes.unchanged += not fact.retired
        _place(fact, statement)
        if index in corrections:
            changes.rivals.append((corrections[index], fact))
    for fact in set(stored) - set(kept.values()):
        changes.stranded += bool(fact.end) and not fact.retired and fact.text != fact.derived_text
        _lose_place(fact)
    for fact in changes.facts:
        index_fact(fact, vectors.get(fact.statement))

    moved = [fact for fact in stored if _state(fact) != before[fact.pk]]
    Fact.objects.bulk_update(moved, _PLACE, _BATCH)
    Fact.objects.bulk_update([*changes.revised, *changes.refiled], _MEANING, _BATCH)
    Fact.objects.bulk_create(changes.added, _BATCH)
    FactVersion.objects.bulk_create(map(version_of, [*changes.added, *changes.revised]), _BATCH)
    for fact in moved:
        if fact.retired != before[fact.pk]["retired"]:
            (changes.retired if fact.retired else changes.added).append(fact)
    return changes


def index_fact(fact: Fact, embedding: Embedding | None = None) -> None:
    """Sets what search and the disagreement check find a Fact by."""
    fact.embedding, fact.embedding_model = embedding or embedded([fact.statement])[fact.statement]
    fact.wordings = fingerprints(fact)


def withdraw(fact: Fact, *, by: User | None) -> None:
    """A retirement is a version too, so that the history says who did it."""
    fact.refresh_from_db()
    if fact.retired and not fact.vanished:
        return
    fact.retired, fact.vanished = True, False
    fact.version += 1
    fact.save(update_fields=["retired", "vanished", "version"])
    version_of(fact, by).save()
    Disagreement.objects.filter(Q(first=fact) | Q(second=fact), settled=False).delete()


def version_of(fact: Fact, by: User | None = None) -> FactVersion:
    return FactVersion(workspace_id=fact.workspace_id, fact=fact, number=fact.version, text=fact.text, by=by)


def _place(fact: Fact, statement: Statement) -> None:
    fact.derived_text, fact.shape, fact.passage = statement.text, statement.shape, statement.passage
    fact.heading, fact.start, fact.end = statement.heading, statement.start, statement.end
    if fact.vanished:
        fact.retired = fact.vanished = False


def _lose_place(fact: Fact) -> None:
    """What staff wrote outlives the text that it corrected; the rest is retired."""
    fact.start = fact.end = fact.passage = 0
    if fact.text == fact.derived_text and not fact.retired:
        fact.retired = fact.vanished = True


def _state(fact: Fact) -> dict[str, object]:
    return {name: getattr(fact, name) for name in _PLACE}
