"""Facts that disagree are flagged as they arrive, for someone to settle."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from uuid import UUID

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet

from connect_site.errors import Refused
from connect_site.workspaces.models import User, Workspace
from knowledge.models import Disagreement, Fact, Source
from knowledge.rivals import disagree, rival_fingerprints
from knowledge.storing import lock_knowledge, withdraw

# A thousand pages may share a sentence. Comparing each with all the others would take hours and list
# one disagreement a thousand times.
MOST_ALIKE = 20
MOST_FLAGGED = 5

# Materialised, or the limit tempts the planner to scan the table for each wording.
_ALIKE = """
    SELECT wording, found.id FROM unnest(%s::bigint[]) AS wording, LATERAL (
        WITH alike AS MATERIALIZED (
            SELECT id, workspace_id, source_id, retired FROM knowledge_fact WHERE wordings @> ARRAY[wording]
        )
        SELECT id FROM alike WHERE workspace_id = %s AND NOT retired AND source_id <> ALL(%s::uuid[]) LIMIT %s
    ) AS found
"""


def disagreeing(facts: Iterable[Fact]) -> list[Disagreement]:
    """The open disagreements that touch these Facts."""
    found = _touching(facts).filter(settled=False).order_by("created_at")
    return [
        disagreement
        for disagreement in found.select_related("first__source__workspace", "second__source__workspace")
        if not (disagreement.first.source.has_ended or disagreement.second.source.has_ended)
    ]


@transaction.atomic
def settle(disagreement: Disagreement, *, keep: Fact | None, by: User | None) -> None:
    """Retires the Fact that is not kept. With none to keep, both are right."""
    if keep is not None and keep.pk not in (disagreement.first_id, disagreement.second_id):
        raise Refused("Keep one of the two Facts that disagree, or both.")
    lock_knowledge(disagreement.workspace_id)
    if not Disagreement.objects.filter(pk=disagreement.pk, settled=False).update(settled=True, settled_by=by):
        raise Refused("These Facts no longer disagree: someone has settled or changed them.")
    disagreement.settled, disagreement.settled_by = True, by
    if keep is not None:
        withdraw(disagreement.second if keep.pk == disagreement.first_id else disagreement.first, by=by)


def review(changed: Sequence[Fact]) -> None:
    """Flags and clears the disagreements of these Facts. A settled one stays so until a Fact changes."""
    if not changed:
        return
    workspace = changed[0].workspace
    flagged = []
    if known := list(_touching(changed).values_list("pk", flat=True)):
        before = Disagreement.objects.filter(pk__in=known)
        for side in ("first", "second"):
            before.filter(settled=True, **{f"{side}__versions__created_at__gt": F("created_at")}).delete()
        flagged = list(before.filter(settled=False).select_related("first", "second"))
    ended = set(Source.within(workspace).filter(ends_on__lt=workspace.today()).values_list("pk", flat=True))
    sought = {fact: rival_fingerprints(fact) for fact in changed if not fact.retired}
    alike = _alike(workspace, {wording for wordings in sought.values() for wording in wordings}, ended)
    involved = chain(
        changed, *alike.values(), *((disagreement.first, disagreement.second) for disagreement in flagged)
    )
    sources = Source.objects.filter(pk__in={fact.source_id for fact in involved} - ended)
    mailboxes = dict(sources.values_list("pk", "mailboxes"))

    def clash(first: Fact, second: Fact) -> bool:
        meet = _meet(mailboxes.get(first.source_id), mailboxes.get(second.source_id))
        return meet and not (first.retired or second.retired) and disagree(first, second, workspace.name)

    Disagreement.objects.filter(
        pk__in=[one.pk for one in flagged if not clash(one.first, one.second)]
    ).delete()
    pairs: list[tuple[Fact, Fact]] = []
    for fact, wordings in sought.items():
        others = dict.fromkeys(other for wording in wordings for other in alike[wording])
        pairs += islice(((fact, other) for other in others if clash(fact, other)), MOST_FLAGGED)
    flag(workspace, pairs)


def flag(workspace: Workspace, pairs: Iterable[tuple[Fact, Fact]]) -> None:
    """A pair is stored once, whichever way round it is given."""
    ordered = {(min(one.pk, other.pk), max(one.pk, other.pk)) for one, other in pairs}
    Disagreement.objects.bulk_create(
        (Disagreement(workspace=workspace, first_id=a, second_id=b) for a, b in ordered),
        ignore_conflicts=True,
    )


def _touching(facts: Iterable[Fact]) -> QuerySet[Disagreement]:
    ids = [fact.pk for fact in facts]
    return Disagreement.objects.filter(Q(first__in=ids) | Q(second__in=ids))


def _alike(workspace: Workspace, wordings: set[int], ended: Collection[UUID]) -> dict[int, list[Fact]]:
    with connection.cursor() as cursor:
        cursor.execute(_ALIKE, [list(wordings), workspace.pk, list(ended), MOST_ALIKE])
        rows = cursor.fetchall()
    facts = Fact.objects.only("source", "heading", "text", "derived_text", "shape", "retired").in_bulk(
        {pk for _, pk in rows}
    )
    alike = defaultdict(list)
    for wording, pk in rows:
        alike[wording].append(facts[pk])
    return alike


def _meet(ours: Collection[UUID] | None, theirs: Collection[UUID] | None) -> bool:
    """Whether one mailbox could use two Sources. A Source that has ended has None."""
    if ours is None or theirs is None:
        return False
    return not ours or not theirs or bool(set(ours) & set(theirs))
