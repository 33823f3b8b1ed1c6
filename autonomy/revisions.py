from collections.abc import Sequence

from django.db.models import Max

from autonomy.claims import Claim
from autonomy.models import Citation, Draft, Revision, Sentence
from connect_site.workspaces.models import User
from knowledge.models import FactVersion


def add_revision(draft: Draft, text: str, claims: Sequence[Claim], *, by: User | None = None) -> Revision:
    """Stores a text with its tracing. The caller holds the thread's lock."""
    owned = {"workspace_id": draft.workspace_id}
    number = (draft.revisions.aggregate(last=Max("number"))["last"] or 0) + 1
    revision = Revision.objects.create(draft=draft, number=number, text=text, by=by, **owned)
    sentences = Sentence.objects.bulk_create(
        Sentence(
            revision=revision,
            position=position,
            text=one.text,
            verdict=one.verdict,
            why=one.why,
            promise=one.promise,
            **owned,
        )
        for position, one in enumerate(claims)
    )
    cited = FactVersion.objects.filter(fact__in=[fact.pk for claim in claims for fact in claim.facts])
    versions = {(version.fact_id, version.number): version for version in cited}
    Citation.objects.bulk_create(
        Citation(sentence=sentence, version=versions.get((fact.pk, fact.version)), **owned)
        for sentence, claim in zip(sentences, claims, strict=True)
        for fact in claim.facts
    )
    return revision
