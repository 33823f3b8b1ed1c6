"""Finds mail by its words, its sender or its thread's tags."""

from django.contrib.postgres.search import SearchQuery
from django.db.models import QuerySet

from connect_site.workspaces.models import Workspace
from mail.models import Message, Thread

LONGEST_QUERY = 200
NEWEST_MATCHES = 500  # A common word must not make us read every mail that has it.


def matching_messages(messages: QuerySet[Message], query: str) -> QuerySet[Message]:
    words = SearchQuery(query[:LONGEST_QUERY], config="english", search_type="websearch")
    return messages.filter(words=words)


def matching_threads(workspace: Workspace, threads: QuerySet[Thread], query: str) -> QuerySet[Thread]:
    """Words that begin with # are tags. The rest may use "quotes", or and -minus."""
    tags = [word[1:].lower() for word in query.split() if word.startswith("#") and word[1:2].isalpha()]
    words = " ".join(word for word in query.split() if word[1:].lower() not in tags or word[0] != "#")
    if tags:
        threads = threads.filter(tags__contains=tags)
    if not words:
        return threads
    found = matching_messages(Message.within(workspace), words).filter(thread__in=threads.order_by())
    return threads.filter(pk__in=found.order_by("-created_at").values("thread")[:NEWEST_MATCHES])
