from collections.abc import Sequence

from pgvector.django import MaxInnerProduct

from connect_site.ai.encoders import EMBEDDING_MODEL, embed
from connect_site.workspaces.models import Workspace
from knowledge.models import Fact
from knowledge.search import searchable

EACH = 2


def nearest(workspace: Workspace, sentences: Sequence[str]) -> list[Fact]:
    """The Facts most like each sentence, by meaning alone, which is quick enough to run as somebody types."""
    facts = searchable(workspace).filter(embedding_model=EMBEDDING_MODEL).select_related("source")
    facts = facts.defer("embedding", "words", "source__text")
    vectors = embed(sentences) if sentences else ()
    return [
        fact for vector in vectors for fact in facts.order_by(MaxInnerProduct("embedding", vector))[:EACH]
    ]
