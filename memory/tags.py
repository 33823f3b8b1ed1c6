"""The tags that are directives, and how they must be written."""

import re
from collections.abc import Iterable

from django.conf.locale import LANG_INFO
from django.core.exceptions import ValidationError

RESTRAINTS = ("block", "review", "escalate")
ALLOW = "allow"
LANGUAGES = {code: str(info["name"]) for code, info in LANG_INFO.items() if len(code) == 2} | {
    "zh": "Chinese"
}
VALUED = {
    "never-say": (r"\S.*", "never-say:<phrase>"),
    "max-words": (r"[1-9][0-9]{0,4}", "max-words:<number>"),
    "language": ("|".join(LANGUAGES), "language:<two-letter code>"),
    "tone": (r"[^\W\d]+(-[^\W\d]+)?", "tone:<word>"),
}


def split_tag(tag: str) -> tuple[str, str]:
    name, _, value = tag.partition(":")
    return name.strip().lower(), value.strip()


def validate_tags(tags: Iterable[str]) -> None:
    """Every tag must be a directive: a mistyped `blok` that was kept as a label would protect nobody."""
    for tag in tags:
        name, value = split_tag(tag)
        if name in VALUED:
            pattern, form = VALUED[name]
            if not re.fullmatch(pattern, value.lower()):
                raise ValidationError(f"“{tag}” must be written as {form}.")
        elif name not in (*RESTRAINTS, ALLOW) or value:
            known = ", ".join([*RESTRAINTS, ALLOW, *(form for _, form in VALUED.values())])
            raise ValidationError(f"“{tag}” is not a directive. The directives are {known}.")
