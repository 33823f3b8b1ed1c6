"""Tells a statement about one customer's order or account from a rule, mostly by its grammar."""

import re

from autonomy.offers.details import KIN, REFERENCE

_BE = r"(?: is| are|'s|'re)(?:n't| not)?"
_JUST = r"(?: (?:now|just|already|also|only|still|all|currently|never|recently))*"
_PAST = (
    r"(?:(?!need|speed|\w*ceed)\w{2,}ed|sent|paid|made|put|found|bought|chose|gave|given|taken|spoke\w*|left|"
    r"told|saw|lost|held|kept|ran|wrote|forgot|broke)"
)
_THING = (
    r"(?:order|parcel|package|refund|replacement|payment|booking|invoice|items?|driver|courier|engineer|"
    r"delay|"
    r"account|subscription|appointment|repair|fault|problem|issue|debit|money|claim|card|goods|part)"
)

# These speak of one case whatever surrounds them.
_ANYWHERE = (
    # The people in it.
    r"(?-i:\bI\b(?!/)|\bmy\b)|\b(?:me|he|she|him|his|her)\b",
    rf"\byour {KIN}\b|^(?:with|given|because of|as|since|for|based on|looking at) your\b",
    r"^(?-i:[A-Z]\w+) (?:from|in) (?:our )?(?:accounts|sales|support|dispatch|\w+ team)\b",
    # A favour.
    r"\b(?:in your case|for you|goodwill|one-off|an exception|we (?:can|could) (?:offer|give|do) you)\b",
    # This mail, and this moment.
    r"\b(?:as (?:promised|discussed|agreed|requested)|"
    r"(?:is|are|find|see|the) (?:attached|enclosed)(?! to))\b",
    r"\b(?:in|from) (?:the|your) (?:photo|picture|screenshot|video|log)s?\b|\bhere(?: is|'s| are) your\b",
    r"\byou (?:mention|describe|sent|asked|said)|\b(?:looks|seems|sounds) (?:like|as|that)\b|\bwe can see\b",
    r"\b(?:today|tonight|tomorrow|yesterday|\w+ ago|by the end of the (?:day|week)|(?:by|until) \w+day\.)",
    r"\b(?:this|next|last) (?:morning|afternoon|evening|week(?:end)?|month|\w+day)\b",
    rf"\bth(?:is|at) (?:one|time|once|occasion|address|date|slot|charge|amount|{_THING})\b",
    # Our records of it.
    r"\b(?:our (?:records|system shows)|(?:on|at) our (?:side|end)|on (?:file|its way|their way|the way))\b",
    r"\b(?:out for delivery|in the post|outstanding|"
    r"(?:the|your) (?:\w+ )?(?:total|balance) (?:is|comes|of))\b",
    # What we need from them for it.
    r"^(?:please|could you|can you) (?:send|confirm|reply|tell|provide|forward|share|try again)\b",
)
# These do so unless they are in a condition: "if your parcel was damaged" is anybody's.
_ASSERTED = (
    # What has happened.
    r"\b(?:was|were|had|did|went|took|got|came)(?:n't)?\b|\bcouldn't\b",
    rf"(?:\b(?:has|have)(?:n't| not)?|'s|'ve){_JUST} (?:been(?! discontinued)|gone|left|arrived|shipped|"
    r"come)\b",
    rf"\b(?:we|you|someone|somebody|nobody|they|it)(?:'ve| have| has)?{_JUST} (?!moved to|"
    rf"opened in){_PAST}\b",
    rf"^(?:just|already) {_PAST}\b|^(?:the|a|our) (?:\w+ )?{_THING}{_JUST} {_PAST} (?:on|at|the|it|to|us|"
    r"you)\b",
    rf"^(?-i:[A-Z][a-z]+) has{_JUST} {_PAST}\b",
    r"^\w+ (?:found|sent|took|told|gave|saw|tried|checked|confirmed) (?:an?|the|it|us|you|your)\b",
    r"^(?:the )?\w+ (?!need)\w{2,}ed (?:the|our|your|us|you)\b",
    # What is happening.
    rf"{_BE}{_JUST} (?!open|clos|mov|launch|\w*thing|during|includ)\w{{2,}}ing\b",
    rf"^(?:the|both|it|that|everything|all)\b[^,]*?{_BE} (?:now|still|already|all) (?:\w+ed|in|at|with|"
    r"un\w+|set)\b",
    rf"^(?:it|that){_BE} \w+ (?:again|now)\b",
    rf"^(?:the|both) (?:\w+ )?{_THING}(?:{_BE} (?:due|at|with|down to|booked|ready|late|stuck|on hold)\b|"
    r" (?:of|for) [£$€])",
    r"\b(?:should (?:arrive|reach|be with|receive|have it|see it)|will (?:be with you|be back))\b",
    rf"^(?:the {_THING}|it) will (?:arrive|reach|go out|ship)\b",
    # How things stand for them.
    r"\b(?:can|will) (?:come|visit|see you|be there)\b[^,]*\b(?:on|at|between) (?:\w+day\b|\d)",
    rf"\byou{_BE} (?:now|still|already|currently|all|on|booked|due|entitled|eligible|down|in)\b",
    r"\byou (?:owe|qualify|still|currently|have \w+ (?:\w+ ){0,2}(?:left|remaining))\b",
    r"\b(?:on|in) your account is\b|\bthere(?: is| are|'s) [^.]{1,60} on your\b",
    r"(?:^|[,;] |\b(?:and|but|so|as|since|because|shows?) )your (?!data|privacy)(?:[\w'£$€.-]+ ){1,5}?"
    r"(?:is|are|has|have|will|should|needs?|ships?|renews?|expires?|ends?|comes?|starts?|shows?|runs?|"
    r"qualifies|left|\w+ed)(?:n't)?\b",
)
_CONDITION = re.compile(
    r"\b(?:if|once|when(?:ever)?|unless|until|after|before|as soon as|as long as|provided|where|while|"
    r"whether|"
    r"make sure|(?:every|any)thing(?= you)|(?<=\w )(?<!see )(?<!confirm )(?<!shows )that|which|who)\b[^,;]*",
    re.I,
)
_ONE_CASE, _ONE_CASE_IF_ASSERTED = (re.compile("|".join(signs), re.I) for signs in (_ANYWHERE, _ASSERTED))
_THEIR_CASE = re.compile(
    rf"{REFERENCE}|\b(?:my|our) (?:\w+ )?(?:{_THING}|bill|contract|delivery|plan|line|membership)\b|"
    rf"\b(?:i|we)(?:'ve| have| had)?{_JUST} (?!wondered|wanted)(?:{_PAST}|was(?! wondering)|been|got)\b|"
    r"\b(?:has|have|did|is|does|wo|ca)(?:n't| not)\b|\b(?:arrived|still|stopped|broken)\b",
    re.I,
)
_DEFINITE = re.compile(
    r"(?:the|an?|it|this|that|these|those|they|there|everything|nothing|both|one|your|"
    r"you(?! (?:can|must|need))|"
    r"we(?:'ll| will))\b",
    re.I,
)
_SOME_OF = re.compile(r"\w+ of (?:your|the|these|them)\b", re.I)
_HABITUAL = re.compile(r"\b(?:always|usually|normally|never|every|each|any|per|if|when(?:ever)?|our)\b", re.I)


def raises_a_case(mail: str) -> bool:
    """Whether a customer writes of an order, an account or a trouble of their own."""
    return bool(_THEIR_CASE.search(mail.replace("’", "'")))


def may_be_one_case(sentence: str) -> bool:
    """Whether only its setting can tell: “The fee is £12” may be everybody's fee, or this customer's."""
    return bool(_DEFINITE.match(sentence) or _SOME_OF.match(sentence)) and not _HABITUAL.search(sentence)


def is_one_case(sentence: str) -> bool:
    asserted = _CONDITION.sub("", sentence).lstrip(", ")
    return bool(_ONE_CASE.search(sentence) or _ONE_CASE_IF_ASSERTED.search(asserted))
