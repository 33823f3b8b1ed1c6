"""Hybrid search: nearest vectors and rarest shared words, fused by rank, then reranked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from uuid import UUID

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, Func, Prefetch, Q, QuerySet
from pgvector.django import HammingDistance, MaxInnerProduct

from connect_site.ai.encoders import rerank
from connect_site.workspaces.models import Workspace
from knowledge.keywords import by_words
from knowledge.models import Fact, Source
from knowledge.vectors import Embedding, probes
from mail.models import Mailbox

CANDIDATES = 20
SHORTLIST = 2000  # Of 100,000 Facts, this many sketches held 99.5% of the nearest 40; half as many, 98.1%.
EACH_WAY = 40
_RANK_DAMPING = 10  # Lower than the customary 60, so that the top of either list is sure of a place.


@dataclass(frozen=True)
class Hit:
    fact: Fact
    score: float  # The reranker's logit.


@dataclass(frozen=True)
class Retrieved:
    facts: list[Fact]
    rarity: dict[str, float]  # For each term of the query: 0 if every Fact has it, 1 if none does.


class _Among(Func):
    """Looks each of an array's values up. For `IN` with a subquery, Postgres may read the whole table."""

    template = "%(expressions)s)"
    arg_joiner = " = ANY("
    output_field = BooleanField()


def search(
    workspace: Workspace,
    query: str,
    *,
    internal: bool = False,
    mailbox: Mailbox | None = None,
    limit: int = 8,
) -> list[Hit]:
    if not query.strip():
        return []
    scope = searchable(workspace, internal=internal, mailbox=mailbox)
    return ranked(query, retrieve(scope, [query], probes([query])).facts)[:limit]


def searchable(
    workspace: Workspace, *, internal: bool = False, mailbox: Mailbox | None = None
) -> QuerySet[Fact]:
    """The Facts in use today: for a reply from `mailbox`, or whatever the mailbox if none is given."""
    facts = Fact.within(workspace).filter(retired=False).exclude(source__ends_on__lt=workspace.today())
    if mailbox:
        facts = facts.filter(Q(source__mailboxes=[]) | Q(source__mailboxes__contains=[mailbox.pk]))
    return facts if internal else facts.filter(source__internal=False)


def retrieve(
    scope: QuerySet[Fact], texts: Sequence[str], like: Iterable[Embedding], limit: int = CANDIDATES
) -> Retrieved:
    """The database's half of a search, for each wording of one question. It calls no model."""
    rankings, rarity = [_by_meaning(scope, probe) for probe in like], {}
    for text in texts:
        sharing, rarities = by_words(scope, text, EACH_WAY)
        rankings.insert(0, sharing)
        rarity.update(rarities)
    best = _fused(rankings)[:limit]
    facts = _loaded(scope).in_bulk(best)
    return Retrieved([facts[pk] for pk in best if pk in facts], rarity)


def ranked(query: str, facts: Sequence[Fact]) -> list[Hit]:
    """The model's half of a search. It runs no SQL."""
    scores = rerank(query, [fact.statement for fact in facts])
    return sorted(map(Hit, facts, scores), key=lambda hit: -hit.score)


def by_meaning(scope: QuerySet[Fact], probe: Embedding) -> QuerySet[Fact]:
    """The nearest Facts, in order. Every sketch is compared, and then the whole vectors of the best.

    Unlike a graph index, this loses nothing to a narrow scope, and is exact for one within the shortlist.
    """
    sketch = "".join("1" if value > 0 else "0" for value in probe.vector)
    comparable = scope.filter(embedding_model=probe.model)
    shortlist = comparable.order_by(HammingDistance("sketch", sketch)).values("pk")[:SHORTLIST]
    nearness = MaxInnerProduct("embedding", probe.vector)
    return Fact.objects.filter(_Among("pk", ArraySubquery(shortlist))).order_by(nearness, "created_at")


def passages_of(scope: QuerySet[Fact], facts: Iterable[Fact]) -> list[Fact]:
    """Every Fact that shares a paragraph or a table row with one of these, in reading order."""
    places = {(fact.source_id, fact.passage) for fact in facts if fact.passage}
    if not places:
        return []
    near = reduce(or_, (Q(source_id=source, passage=passage) for source, passage in places))
    return _in_reading_order(scope.filter(near))


def around(scope: QuerySet[Fact], fact: Fact, reach: int) -> list[Fact]:
    """The Facts of its Source that start within `reach` characters of it, in reading order."""
    near = scope.filter(source_id=fact.source_id, start__range=(fact.start - reach, fact.start + reach))
    return _in_reading_order(near)


def _in_reading_order(facts: QuerySet[Fact]) -> list[Fact]:
    return list(_loaded(facts).defer("embedding").order_by("start", "created_at"))


def _loaded(scope: QuerySet[Fact]) -> QuerySet[Fact]:
    # A Source's text can be megabytes, and a join would fetch it once for each Fact.
    return scope.defer("words").prefetch_related(Prefetch("source", Source.objects.defer("text")))


def _by_meaning(scope: QuerySet[Fact], probe: Embedding) -> list[UUID]:
    return list(by_meaning(scope, probe).values_list("pk", flat=True)[:EACH_WAY])


def _fused(rankings: Iterable[Sequence[UUID]]) -> list[UUID]:
    scores: dict[UUID, float] = defaultdict(float)
    for ranking in rankings:
        for rank, pk in enumerate(ranking):
            scores[pk] += 1 / (_RANK_DAMPING + rank)
    return sorted(scores, key=lambda pk: -scores[pk])
