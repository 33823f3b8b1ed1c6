"""Finds mail by its words, its sender or its thread's tags."""

from typing import Any

from django.contrib.postgres.search import SearchQuery
from django.db.models import Exists, OuterRef, QuerySet

from connect_site.workspaces.models import Workspace
from mail.models import Message, Thread

LONGEST_QUERY = 200
SHORTEST_BEGINNING = 3
MANY_MATCHES = 200


def matching_messages(messages: QuerySet[Message], query: str) -> QuerySet[Message]:
    words: Any = SearchQuery(query[:LONGEST_QUERY], config="english", search_type="websearch")
    if query.isalpha() and SHORTEST_BEGINNING <= len(query) <= 40:  # "Whit" finds Whitlock.
        words |= SearchQuery(f"{query}:*", config="english", search_type="raw")
    return messages.filter(words=words)


def matching_threads(workspace: Workspace, threads: QuerySet[Thread], query: str) -> QuerySet[Thread]:
    """Words that begin with # are tags. The rest may use "quotes", or and -minus."""
    tags = [word[1:].lower() for word in query.split() if word.startswith("#") and word[1:2].isalpha()]
    words = " ".join(word for word in query.split() if word[1:].lower() not in tags or word[0] != "#")
    if tags:
        threads = threads.filter(tags__contains=tags)
    if not words:
        return threads
    found = matching_messages(Message.within(workspace), words)
    # A rare word is quickest to find through its index. For a common one, reading the threads in their order
    # soon fills a page. Postgres can only guess which kind a word is, so we look.
    first = list(found.values_list("thread", flat=True)[:MANY_MATCHES])
    if len(first) < MANY_MATCHES:
        return threads.filter(pk__in=first)
    return threads.filter(Exists(found.filter(thread=OuterRef("pk"))))
