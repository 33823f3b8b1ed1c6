from typing import Any

from django import template
from django.core.paginator import Paginator
from django.db.models import Q

from autonomy.citing import corrections, replies, told
from knowledge import disagreements, marking
from knowledge.models import Fact, Source

register = template.Library()

MOST_REPLIES = 10
MOST_CHANGED = 10


@register.inclusion_tag("citing/text.html")
def marked_text(source: Source, number: str | None) -> dict[str, Any]:
    part = Paginator(marking.parts_of(source.text), 1).get_page(number)
    start, end = part[0]
    here = Q(start__lt=end, end__gt=start) | Q(end=0)
    facts: list[Any] = list(source.facts.filter(here, vanished=False).defer("embedding", "words"))
    cited = replies.counts(facts)
    disputed = {pk for one in disagreements.disagreeing(facts) for pk in (one.first_id, one.second_id)}
    for fact in facts:
        fact.replies, fact.disputed = cited.get(fact.pk, 0), fact.pk in disputed
    return {
        "part": part,
        "changed": _still_to_correct(source),
        "runs": list(marking.marked(source.text[start:end], start, [fact for fact in facts if fact.end])),
        "unplaced": [marking.Piece(fact.text, (fact,), last=True) for fact in facts if not fact.end],
    }


@register.inclusion_tag("citing/piece.html")
def marked_piece(piece: marking.Piece) -> dict[str, Any]:
    facts: Any = piece.facts
    states = {
        "retired": all(fact.retired for fact in facts),
        "disputed": any(fact.disputed for fact in facts),
        "corrected": any(fact.text != fact.derived_text or fact.retired for fact in facts),
    }
    return {
        "text": piece.text,
        "fact": min(facts, key=lambda fact: fact.end - fact.start, default=None),
        "state": next((state for state, holds in states.items() if holds), ""),
        "replies": piece.last and sum(fact.replies for fact in facts),
    }


@register.inclusion_tag("citing/replies.html")
def replies_citing(fact: Fact) -> dict[str, Any]:
    citations = replies.citations_of([fact]).select_related(
        "version", "sentence__revision__draft__thread__contact"
    )
    return {
        "fact": fact,
        "told": corrections.customers(corrections.of(fact)) if fact.version > 1 or fact.retired else 0,
        "citations": citations.order_by("-created_at")[:MOST_REPLIES],
        "more": max(0, citations.count() - MOST_REPLIES),
    }


def _still_to_correct(source: Source) -> list[tuple[Fact, int]]:
    changed = told.changed_since_told(source.workspace).filter(source=source)[:MOST_CHANGED]
    counted = ((fact, corrections.customers(corrections.of(fact), corrections.OPEN)) for fact in changed)
    return [(fact, count) for fact, count in counted if count]
