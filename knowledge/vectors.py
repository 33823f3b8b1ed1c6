"""Stored vectors, each with the name of the model that made it. Two models' vectors are never compared."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Max, Min, Q, QuerySet

from connect_site.ai.encoders import EMBEDDING_MODEL, embed, embed_for_search, search_model


class Embedding(NamedTuple):
    vector: Any
    model: str


Vectors = dict[str, Embedding]  # By the text.


def embedded(texts: Sequence[str]) -> Vectors:
    """As they are to be stored."""
    pairs = zip(texts, embed_for_search(texts), strict=True)
    return {text: Embedding(vector, search_model()) for text, vector in pairs}


def probes(texts: Sequence[str], built_in: Any = None) -> list[Embedding]:
    """What to search by. `built_in` are the texts' vectors by `embed`, if the caller has them.

    The built-in model is always at hand, so it finds the rows that another has yet to take over. It is asked
    first, so that a row which is taken over between two queries is not missed by both.
    """
    ours = [Embedding(vector, EMBEDDING_MODEL) for vector in (embed(texts) if built_in is None else built_in)]
    if search_model() == EMBEDDING_MODEL:
        return ours
    return ours + [Embedding(vector, search_model()) for vector in embed_for_search(texts)]


def unreadable(rows: QuerySet[Any]) -> QuerySet[Any]:
    """The rows that no probe finds, since their model is no longer here."""
    return stale(rows).exclude(embedding_model=EMBEDDING_MODEL)


def stale(rows: QuerySet[Any]) -> QuerySet[Any]:
    """The rows that are not the search model's. Finding that there are none reads two ends of an index."""
    ours = search_model()
    ends = rows.model.objects.aggregate(first=Min("embedding_model"), last=Max("embedding_model"))
    if set(ends.values()) <= {ours, None}:
        return rows.none()
    return rows.filter(Q(embedding_model__lt=ours) | Q(embedding_model__gt=ours))  # No index serves <>.
