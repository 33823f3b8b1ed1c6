"""The customer's own words support saying them back, and nothing else."""

import re

from autonomy.tracing.evidence import Evidence, premise
from autonomy.tracing.exactness import states
from autonomy.tracing.opposites import flipped_negation
from autonomy.tracing.wording import Wording

_SAID = re.compile(
    r"(?:you (?:also )?(?:mention(?:ed)?|said|say|wrote|told (?:us|me))|(?:i|we) understand"
    r"|(?:(?:i'm|i am|we're|we are) )?(?:so |very |really )?(?:sorry|glad)(?: to hear)?)"
    r"(?: that| about)? (.+)",
    re.I,
)
_ASKED = re.compile(
    r"you (?:also )?(?:asked|were asking) (?:about|whether|if|how|when|where|what) (.+)", re.I
)
_POLICY = re.compile(
    r"\b(?:we|our|polic\w+|entitled|eligible|qualif\w+|guarantee\w*|warrant\w+|free|allowed|covered|owed|due"
    r"|refund\w*|discount\w*|approved|promised|agreed|can(?!'t| not)|may|will|must|should|always"
    r"|get)\b|'ll\b",
    re.I,
)
_GOES_ON = re.compile(r"[;:—]|, | - |\b(?:so|which|therefore|indeed|correct\w*|right\w*|true)\b", re.I)
_THEIRS = re.compile(
    r"(?:you|your)\b|(?:an? |the )?(?:order|parcel|package|invoice|booking|item|error)\b", re.I
)
_VERB = re.compile(r"\b(?:is|are|was|were|has|have|do|does|costs?|takes?|comes?|includes?)\b", re.I)


def restates(claim: str, customer_text: str) -> bool:
    """Such as "You mentioned order 1042", but not "You said that returns are free"."""
    match = _ASKED.fullmatch(claim) or _SAID.fullmatch(claim)
    if not match or _GOES_ON.search(match[1]):
        return False
    told = Wording(match[1])
    about_them = _THEIRS.match(told.text) or (len(told.text.split()) <= 3 and not _VERB.search(told.text))
    if match.re is _SAID and (_POLICY.search(told.text) or not about_them):
        return False
    if claim[: match.start(1)].endswith("about ") and _VERB.search(told.text):
        return False
    if not (source := Evidence([customer_text]).cover(told, at_most=1 if match.re is _ASKED else 2)):
        return False
    written = Wording(premise(source))
    return (
        told.terms <= written.every_stem
        and all(states(written, figure) for figure in told.figures)
        and not flipped_negation(told, source)
    )
