"""The forms in which a sentence of the evidence may be quoted, with no model to judge it."""

import re

from autonomy.tracing.wording import plain

_PRICE = r"costs? (?:from |only )?[a-z]{0,2}[£$€] ?\d[\d,]*+(?:\.\d+)?"
_PRICE_CLAUSE = re.compile(
    rf",? and (?:\w+ )?{_PRICE}(?: (?:to \w+|each|extra|(?:a|per|for the) \w+(?: \w+)?))?$"
    rf"|(?<= ){_PRICE} and "
)
# After one of these a price may be a condition: "Delivery is free if it is light and costs £50".
_RESTRICTS = re.compile(
    r"\b(?:if|unless|when\w*|where|provided|as long as|until|must|which|who|(?<!after )(?<!^)that)\b"
)


def bare(sentence: str) -> str:
    return plain(sentence).casefold().rstrip(" .!:;")


def quotable(sentence: str) -> set[str]:
    """Whole, or without a clause that only gives a price, as the built-in writer quotes it."""
    whole = bare(sentence)
    clause = _PRICE_CLAUSE.search(whole)
    if not clause or _RESTRICTS.search(whole, 0, clause.start()):
        return {whole}
    return {whole, whole[: clause.start()] + whole[clause.end() :]}
