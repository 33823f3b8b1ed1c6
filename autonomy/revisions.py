from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Max

from autonomy.claims import Claim, claims_in
from autonomy.models import Citation, Draft, Revision, Sentence
from autonomy.terms import Verdict
from connect_site.workspaces.models import User
from knowledge.lookups.details import Detail, details_of
from knowledge.models import FactVersion, Record

MOST_RETRACED = 8  # Sentences, since the thread is locked meanwhile.


def add_revision(draft: Draft, text: str, claims: Sequence[Claim], *, by: User | None = None) -> Revision:
    """Stores a text with its tracing. The caller holds the thread's lock."""
    claims = _with_records(draft, claims) if by else claims
    _note_on_records(claims)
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


def _with_records(draft: Draft, claims: Sequence[Claim]) -> Sequence[Claim]:
    """A person's text was traced to Facts alone. What they do not support, the draft's records may."""
    doubted = [claim.text for claim in claims if claim.verdict == Verdict.UNSUPPORTED]
    usable = Record.objects.filter(message__drafts=draft, replaced=False, problem="")
    if not (doubted and (records := list(usable))):
        return claims
    known: dict[str, tuple[Detail, ...]] = {
        text: (Detail(record, "", ""),) for record in records for text in record.sentences
    }
    new = "\n".join([text for text in doubted if text not in known][:MOST_RETRACED])
    for claim in claims_in(new, (), details=details_of(records)):
        if claim.verdict == Verdict.SUPPORTED:
            known[claim.text] = claim.details
    return [
        replace(claim, verdict=Verdict.SUPPORTED, why="", details=known[claim.text])
        if claim.text in known and claim.text in doubted
        else claim
        for claim in claims
    ]


def _note_on_records(claims: Sequence[Claim]) -> None:
    for record in {detail.record for claim in claims for detail in claim.details}:
        resting = [claim.text for claim in claims if any(one.record == record for one in claim.details)]
        record.sentences = list(dict.fromkeys([*record.sentences, *resting]))
        record.save(update_fields=["sentences"])
