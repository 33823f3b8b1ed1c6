"""The questions that knowledge could not answer, and how much mail each one's answer would let out."""

from django.db import transaction
from django.db.models import F, QuerySet
from pgvector.django import CosineDistance

from assistant.models import Rehearsal, RehearsedGap, RehearsedMail
from assistant.rehearsals.rehearsing import Rehearsed
from autonomy.gates import Code
from connect_site.ai.encoders import EMBEDDING_MODEL
from connect_site.errors import Refused
from knowledge import alike, sources
from knowledge.gaps import MOST_GAPS, MOST_WORDINGS
from knowledge.models import Source

LIFTED_BY_AN_ANSWER = {Code.LOW_CONFIDENCE, Code.UNANSWERED}
RENEWED_AT_ONCE = 100


def read_ahead(rehearsal: Rehearsal, result: Rehearsed) -> None:
    """Comparing questions is slow and is cached, so it is done before the rehearsal's row is locked."""
    if result.gaps:
        _renew(rehearsal)
    for question in result.gaps:
        _asking_the_same(rehearsal, question)


def note(mail: RehearsedMail, result: Rehearsed) -> None:
    found = {_gap_for(mail.rehearsal, question) for question in result.gaps}
    codes = {hold.code for hold in result.holds}
    unlocks = len(found) == 1 and bool(codes) and codes <= LIFTED_BY_AN_ANSWER
    for gap in found:
        gap.mails.add(mail)
        RehearsedGap.objects.filter(pk=gap.pk).update(
            asked=F("asked") + 1, unlocks=F("unlocks") + int(unlocks)
        )


def ranked(rehearsal: Rehearsal) -> QuerySet[RehearsedGap]:
    return rehearsal.gaps.defer("embedding").order_by("-unlocks", "-asked", "created_at")


@transaction.atomic
def answer(gap: RehearsedGap, question: str, text: str) -> Source:
    source = sources.add_answer(gap.workspace, question, text)
    if not RehearsedGap.objects.filter(pk=gap.pk, answer=None).update(answer=source, question=source.title):
        raise Refused("Somebody has just answered this gap.")
    return source


def _renew(rehearsal: Rehearsal) -> None:
    """These vectors are the built-in model's, and are read only during the run. An upgrade may change it."""
    for gap in rehearsal.gaps.exclude(embedding_model=EMBEDDING_MODEL).defer("embedding")[:RENEWED_AT_ONCE]:
        centre = sum(map(alike.vector, gap.wordings))
        RehearsedGap.objects.filter(pk=gap.pk).update(embedding=centre, embedding_model=EMBEDDING_MODEL)


def _gap_for(rehearsal: Rehearsal, question: str) -> RehearsedGap:
    gap = _asking_the_same(rehearsal, question) or RehearsedGap(
        workspace=rehearsal.workspace, rehearsal=rehearsal, question=question, embedding_model=EMBEDDING_MODEL
    )
    if question not in gap.wordings and len(gap.wordings) < MOST_WORDINGS:
        gap.wordings.append(question)
        gap.embedding = sum(map(alike.vector, gap.wordings))
        gap.save(update_fields=None if gap._state.adding else ["wordings", "embedding"])
    return gap


def _asking_the_same(rehearsal: Rehearsal, question: str) -> RehearsedGap | None:
    gaps = rehearsal.gaps.filter(answer=None, embedding_model=EMBEDDING_MODEL).defer("embedding")
    near = gaps.order_by(CosineDistance("embedding", alike.vector(question)))[:MOST_GAPS]
    return next(iter(alike.matches(question, {gap: gap.wordings for gap in near})), None)
