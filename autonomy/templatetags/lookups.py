from collections.abc import Iterable
from typing import Any

from django import template
from django.db.models import QuerySet

from autonomy.terms import Verdict
from knowledge.models import Record
from mail.models import Thread

register = template.Library()

MOST_RECORDS = 8


@register.filter
def records(thread: Thread) -> QuerySet[Record]:
    return Record.objects.filter(message__thread=thread, replaced=False).order_by("-created_at")[
        :MOST_RECORDS
    ]


@register.filter
def with_records(sentences: Iterable[Any]) -> list[Any]:
    """Gives each sentence the `record` that it rests on: the last that was found before it was written."""
    sentences = list(sentences)
    if supported := [one for one in sentences if one.verdict == Verdict.SUPPORTED]:
        found = Record.objects.filter(
            message__drafts__revisions=supported[0].revision_id, created_at__lte=supported[0].created_at
        )
        by_text = {text: record for record in found.order_by("created_at") for text in record.sentences}
        for sentence in supported:
            sentence.record = by_text.get(sentence.text)
    return sentences
