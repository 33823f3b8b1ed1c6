"""Words that place a sentence in its text and claim nothing. The entailment model takes them for news."""

import re

from autonomy.tracing.opposites import is_negative
from autonomy.tracing.wording import LIGHT, Wording
from connect_site.language.terms import stem, terms

LONGEST_LABEL = 5  # Words.

_LINK = (
    "also|additionally|in addition|furthermore|moreover|besides|however|therefore|thus|hence|so|overall"
    "|in (?:summary|short|conclusion|contrast|comparison|other words|fact)|to (?:sum up|summari[sz]e)"
    "|by contrast|conversely|on the other hand|for (?:example|instance)|similarly|likewise|alternatively"
    "|specifically|next|then|lastly|finally|first(?:ly)?|second(?:ly)?|third(?:ly)?|to (?:begin|start) with"
    "|(?:according to|based on) (?:the|our) (?:information|policy|guide)(?: provided| given| we have)?"
)
_OPENING = re.compile(
    rf"(?:{_LINK}),\s|(?:answer|note|tip|summary):\s|this means that\s"
    r"|(?:it is|it's) (?:also )?(?:clear|worth (?:noting|knowing|mentioning)|important to (?:note|remember))"
    r" that\s|(?:please )?(?:(?:keep|bear) in mind|be aware|remember|note) that\s"
    r"|(?:(?:it is|it's) (?:also )?(?:important|a good idea)|be sure|make sure|remember) to\s"
    r"|(?:the|one|another) (?:(?:main|key) )?difference(?: between [\w -]{1,80})? is that\s",
    re.I,
)
_ASIDE = re.compile(r", (?:however|therefore|on the other hand|by contrast|in turn),(?= )", re.I)
_LABELLED = re.compile(rf"((?:[^\s:]+ ){{0,{LONGEST_LABEL - 1}}}[^\s:]+): (\S+(?: \S+){{3,}})")
# A closed list, since any other word may be a claim ("Waterproof:") or another product ("Stoves:").
_ASPECTS = frozenset(
    terms(
        """appearance availability behavior behaviour cause colour color composition cost definition
        description detail duration effect feature function ingredients location material method origin price
        process purpose role shape size structure time treatment weight"""
    )
)


def unframed(text: str, known: str) -> str:
    while opening := _OPENING.match(text):
        text = text[opening.end() :]
    text = _ASIDE.sub("", text)
    text = unlabelled(Wording(text), Wording("")).text
    if match := _LABELLED.fullmatch(text):
        text = f"{_without_title_case(match[1], known)}: {match[2]}"
    return text[:1].upper() + text[1:]


def unlabelled(claim: Wording, source: Wording) -> Wording:
    """Without a label that only names the topic, as in "Tent size: Each tent sleeps two"."""
    if match := _LABELLED.fullmatch(claim.text):
        label, rest = Wording(match[1]), Wording(match[2])
        if label.terms <= rest.terms | source.terms | _ASPECTS and not (label.figures or is_negative(label)):
            return rest
    return claim


def _without_title_case(label: str, known: str) -> str:
    """A capital in a label makes no name of a word that the evidence never treats as one."""
    ordinary = {stem(word) for word in re.findall(r"\b[a-z]+", known)} | LIGHT | _ASPECTS
    ordinary -= {stem(name.lower()) for name in Wording(known).names}
    return " ".join(word.lower() if stem(word.lower()) in ordinary else word for word in label.split())
