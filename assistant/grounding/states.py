"""A rule for unused things reads like a yes to somebody who says that theirs is used."""

import re

from connect_site.language.terms import stem, terms, words

_UNDONE = re.compile(r"\bun(?!der|limited|expected|ited)([a-z]{2,}ed|worn|ridden|broken|cut|read)\b")
_USED = frozenset(
    words("used using worn wore wearing opened ridden rode washed played slept assembled fitted installed")
)
_DENIED = re.compile(r"(?:\b(?:not|never|no|without|before|yet to|havent|hasnt)|n't)(?: \w+){0,3} $")


def other_state(story: str, passage: str) -> bool:
    """The passage speaks only of things not yet used, opened or the like, and the customer's has been."""
    story, passage = story.lower().replace("’", "'"), passage.lower()
    states = set(_UNDONE.findall(passage))
    if not states or any(f"un{state}" in story for state in states):
        return False
    undoing = states | _USED if states & _USED else states
    ruled_on = set(terms(passage))
    return any(
        stem(found[0]) not in ruled_on
        and not _DENIED.search(story[max(0, found.start() - 40) : found.start()])
        for found in re.finditer(rf"\b(?:{'|'.join(undoing)})\b(?! to\b)", story)
    )
