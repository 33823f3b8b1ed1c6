from collections.abc import Sequence

from django.db import transaction
from pgvector.django import CosineDistance

from connect_site.ai import encoders
from connect_site.errors import Refused
from knowledge import sources
from knowledge.models import Asking, Gap, Source
from knowledge.storing import lock_knowledge
from mail.models import Message

ALIKE = 0.75  # Cosine similarity from which two questions are one gap.


@transaction.atomic
def note(message: Message, questions: Sequence[str]) -> None:
    """Files each question under the open gap that it resembles, or under a new one."""
    if not questions:
        return
    vectors = encoders.embed(questions)
    lock_knowledge(message.workspace_id)  # Or two alike questions, worked at once, would open two gaps.
    open_gaps = Gap.within(message.workspace).filter(answer=None, embedding_model=encoders.EMBEDDING_MODEL)
    for question, vector in zip(questions, vectors, strict=True):
        alike = open_gaps.alias(distance=CosineDistance("embedding", vector)).filter(distance__lte=1 - ALIKE)
        gap = alike.order_by("distance").first() or Gap.objects.create(
            workspace=message.workspace,
            question=question,
            embedding=vector,
            embedding_model=encoders.EMBEDDING_MODEL,
        )
        Asking.objects.get_or_create(
            workspace=message.workspace, gap=gap, message=message, defaults={"question": question}
        )


@transaction.atomic
def answer(gap: Gap, question: str, text: str) -> Source:
    """Closes a gap with new knowledge. `question` is the gap's, as staff have tidied it."""
    source = sources.add_answer(gap.workspace, question, text)
    if not Gap.objects.filter(pk=gap.pk, answer=None).update(answer=source, question=source.title):
        raise Refused("Somebody has just answered this gap.")
    return source
