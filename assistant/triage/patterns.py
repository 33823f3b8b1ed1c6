"""How triage's wording rules are written."""

import re


def any_of(*alternatives: str) -> re.Pattern[str]:
    """Matches any alternative as whole words, in any case.

    ` ~ ` stands for up to five words of one sentence, and an apostrophe may be left out, as customers do.
    """
    pattern = "|".join(alternatives).replace("'", "'?").replace(" ~ ", r"[,:]? (?:\S{1,40} ){0,5}?")
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)
