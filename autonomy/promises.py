"""Tells a commitment to this customer, which somebody must own, from policy and from courtesy."""

import re

from autonomy.tracing.courtesy import claim_in
from connect_site.language.figures import Kind, figures

_WILL = r"(?: will| shall|'ll|(?: am| are| is|'m|'re|'s) going to| promise to)"
_STAFF = (
    r"we|someone|somebody|(?:a|an|the|our|my|one of (?:our|my)) (?:\w+ ){0,2}?"
    r"(?:colleague|team|manager|agent|advis[eo]r|engineer|technician|specialist|member|department|staff)s?"
)
_COMMITS = re.compile(
    rf"\b(?:(?P<me>i)|{_STAFF})(?: (?:from|of|on|in)(?: \w+){{1,3}})?{_WILL} |\b(?P<offer>let me) (?!know)",
    re.I,
)
_UNDER_WAY = re.compile(
    r"\b(?:i am|i'm|we are|we're) (?:sending|posting|arranging|booking|refunding|issuing) (?:you|your|an?)\b",
    re.I,
)
_CONTACT = re.compile(
    rf"{_WILL} (?:call|ring|phone|contact|e-?mail|update|get back to) you"
    rf"|{_WILL} (?:be in touch|hear (?:from|back))"
    r"|\bexpect (?:a call|a reply|an update|to hear)",
    re.I,
)
_ANY_FUTURE = re.compile(rf"\b(?:you|your(?: \w+){{1,3}}|it|an?(?: \w+){{1,2}}){_WILL} ", re.I)
_NO_ACT = re.compile(
    r"(?:not|never|always|only|usually|normally|need|have to|find|see|accept|close|open|reopen"
    r"|be (?:closed|open|shut|happy|glad|pleased|here|able|unable))\b",
    re.I,
)
_THIS_OCCASION = re.compile(
    r"\b(?:today|tonight|tomorrow|this (?:morning|afternoon|evening|week)|next (?:week|month)"
    r"|right away|shortly|(?:by|on|before|this|next) (?:mon|tues|wednes|thurs|fri|satur|sun)day"
    r"|by (?:the )?end of|(?:by|on) (?:the )?\d\d?(?:st|nd|rd|th)\b)\b",
    re.I,
)
# What happens to anyone who meets a condition or follows an instruction is policy.
_FOR_ANYONE = re.compile(
    r"\b(?:if|when|whenever|once|unless|provided|should you|as long as|every|each|any|all|after)\b"
    r"|\bwithin [^,.]{1,25} of\b|^(?!(?:i|we|thank\w*|sorry)\b)[^.]{1,200}? and (?:we|our)\b",
    re.I,
)
_UNTIL_WE_KNOW = re.compile(
    r"\b(?:when|once|after) (?:i|we)(?: have|'ve)? (?:know|hear|heard|checked|news)\b", re.I
)


def is_promise(sentence: str) -> bool:
    claim = claim_in(sentence, names=(), customer_text="")
    dated = any(f.kind is Kind.DATE and claim.endswith(("by ", "on "), 0, f.start) for f in figures(claim))
    particular = dated or bool(_THIS_OCCASION.search(claim) or _UNTIL_WE_KNOW.search(claim))
    unconditional = not _FOR_ANYONE.search(claim)
    for commitment in _COMMITS.finditer(claim):
        personal = commitment["me"] or commitment["offer"]
        if not _NO_ACT.match(claim, commitment.end()) and (personal or particular or unconditional):
            return True
    if _CONTACT.search(claim) or _UNDER_WAY.search(claim):
        return particular or unconditional
    return particular and any(not _NO_ACT.match(claim, match.end()) for match in _ANY_FUTURE.finditer(claim))
