"""How triage's wording rules are written."""

import re


def any_of(*alternatives: str) -> re.Pattern[str]:
    """Matches any alternative as whole words, in any case.

    ` ~ ` stands for up to five words of one sentence, and an apostrophe may be left out, as customers do.
    """
    pattern = "|".join(alternatives).replace("'", "'?").replace(" ~ ", r"[,:]? (?:\S{1,40} ){0,5}?")
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


_DENIED = any_of(
    r"(?:no need(?: to| for)?|don't (?:need|want) to|(?<!if )not|don't|never|nobody|no one|without|"
    r"in case|avoid|prevent)"
    r"(?: (?!hesitate)\w+)?(?= $)"
)
_SUPPOSED = any_of(r"(?:if|whether|unless|in the event|suppose)(?: [\w']+){0,4}(?= $)")


def affirmed(rule: re.Pattern[str], sentence: str, *, as_fact: bool = False) -> bool:
    """The rule matches, and not just after a denial or, when a fact is wanted, after an "if"."""
    for found in rule.finditer(sentence):
        before = sentence[max(0, found.start() - 50) : found.start()]
        if not _DENIED.search(before) and not (as_fact and _SUPPOSED.search(before)):
            return True
    return False
