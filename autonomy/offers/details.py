"""Finds a customer's own details in a sentence: names, addresses, numbers, references, dates and links."""

import re
from dataclasses import dataclass
from functools import cached_property

from connect_site.language.figures import Figure, Kind, figures
from connect_site.language.terms import words

TITLE = r"(?:Mr|Mrs|Ms|Miss|Mx|Dr|Prof)\b\.?"
KIN = (
    r"(?:wife|husband|partner|son|daughter|mother|father|mum|mom|dad|sister|brother|friend|neighbou?r|"
    r"colleague|grand(?:son|daughter|mother|father)|niece|nephew)"
)
_NAME = r"[A-ZÀ-Þ][^\W\d_]+"
_INTRODUCED = re.compile(
    rf"(?:\b(?i:my name is|named|my (?:{KIN}|child|dog|cat)(?: is)?,?)|\b{TITLE}|"
    rf"^(?i:hello|hi|hey|dear|good \w+)|\b(?i:regards|thanks|cheers|wishes|sincerely|best),?\n)"
    rf"\s*(?:{TITLE} )?({_NAME}(?: {_NAME})?)",
    re.M,
)
_GIVEN = re.compile(
    r"(?:\b(?i:user ?name|login|handle|id|number|ref\w*|registration|code)(?: is|:)|\b(?i:user ?name)) "
    r"([\w.-]{3,40})"
)
_NOT_NAMES = frozenset(
    {"the", "team", "all", "there", "support", "customer", "sales", "info", "office", "mail", "and", "shop"}
)
_POSTCODE = re.compile(
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|[A-Z]{2} \d{5})\b", re.I
)
_WAY = (
    r"(?:Street|St|Road|Rd|Lane|Ln|Avenue|Ave|Close|Drive|Way|Court|Place|Terrace|Crescent|Gardens|Square|"
    r"Row|Hill|Grove|Walk|Mews|Boulevard|Blvd|Quay|Cottage|Farm)\b"
)
_STREET = re.compile(
    rf"\b(?:{_NAME} ){{1,3}}{_WAY}|\b(?i:flat|apartment|apt|suite|p\.?o\.? box) \d+|"
    r"(?i:\b\d{1,4}[a-z]? \w+ (?:street|road|lane|avenue|terrace|crescent)\b|\b\w+(?:stra(?:ß|ss)e|gata) \d+)"
)
REFERENCE = (
    r"(?i:\b(?:order|invoice|booking|ticket|case|account|customer|tracking|parcel|serial|policy|member\w*|"
    r"ref\w*|claim|RMA|voucher|code|PIN|password|ending(?: in)?)\b\.?(?: (?:number|no\.?|id|code|ref\w*))?"
    r"(?: is|:)?) #?(?=[\w-]{0,20}\d)[\w-]{3,}+(?! (?:\w+ )?(?:days|items|or more|digits|characters))"
    r"|#\w*\d[\w-]*"
)
_IDENTIFIER = re.compile(
    rf"{REFERENCE}|(?i:\b(?:code|password|username|login|ref\w*)(?: is|:)?) [A-Z]{{4,}}|"
    r"(?<![\d.,])\d{5,}+(?<!000)|\b\d{3,4}[ -]\d{3,4}[ -]\d{3,4}\b|\b[A-Z]{2,4}-\d{4}|(?<!\w)@\w+|"
    r"\b[A-Z]{2}\d\d ?[A-Z]{3}\b"
)
_PERSONAL_PATH = re.compile(r"[?=]|\d{4}|/(?=[\w-]*\d)(?=[\w-]*[a-zA-Z])\w{6,}|/\w{20,}|/\w*[a-z][A-Z]")
_SHARED_INBOX = re.compile(r"(?:support|help|info|sales|service|hello|contact|returns|billing|claims)@")
_OURS = re.compile(
    r"\b(?:our|us|we(?: are|'re) (?:at|on|in|based|located)|(?:call|ring|phone|text|e-?mail) (?:the|on|\d)|"
    r"(?:help|hot|emergency |support )line|showroom|workshop|warehouse|reception|office|surgery|satnav|"
    r"car park|parking|returns (?:go|to|address))",
    re.I,
)
_THEIRS = re.compile(
    r"\byou (?:on|at)\b|\byour (?:\w+ )?(?:address|number|phone|mobile|e-?mail|home|postcode)\b|"
    r"\b(?:on file|on record|our (?:records?|system)|driver|courier|engineer|deliver\w* to)\b",
    re.I,
)
_CALENDAR = re.compile(
    r"\b(?:(?:re)?open\w*|clos\w+|shut|seasons?|sale|(?:every|each) year|terms?|launch\w*|christmas|"
    r"moved?|runs?|starts?|begins?|ends?|last (?:day|orders?|posting)|deadline|prices?|available|in stock)\b",
    re.I,
)
_OWN_DATE = re.compile(
    r"\b(?:your|my|the (?:contract|subscription|membership|plan|warranty|trial|hire))\b", re.I
)
_DAY_ALONE = re.compile(r"\bthe \d\d?(?:st|nd|rd|th)\b(?! (?:of|day|floor))|\bon \d\d?/\d\d?\b", re.I)


@dataclass(frozen=True)
class Parties:
    """Who the customer is and all that they wrote, and what is known to be the business's own."""

    name: str
    address: str
    wrote: str
    business: str = ""  # Its name, addresses and signatures.
    greeting: str = ""  # Staff may call them by a name that we have nowhere else.

    @cached_property
    def names(self) -> frozenset[str]:
        introduced = _INTRODUCED.findall(f"{self.greeting}\n{self.wrote}")
        mailbox = re.sub(r"[\d._+-]", " ", self.address.partition("@")[0])
        guessed = set(words(" ".join([mailbox, *introduced]))) - set(words(self.business))
        return frozenset(word for word in guessed | set(words(self.name)) if len(word) > 1) - _NOT_NAMES

    @cached_property
    def identifiers(self) -> frozenset[str]:
        """What they gave as their own, whatever it looks like."""
        return frozenset(_squeezed(one) for one in _GIVEN.findall(self.wrote) if re.search(r"[\d_.]\w", one))

    @cached_property
    def figures(self) -> list[Figure]:
        return figures(f"{self.address}\n{self.wrote}")


def has_details(sentence: str, parties: Parties) -> bool:
    """A phone number, address or date passes only if the sentence shows it to be the business's."""
    if parties.identifiers & set(map(_squeezed, sentence.split())):
        return True
    found = figures(sentence)
    if _names_them(sentence, parties) or any(_is_theirs(figure, sentence, parties) for figure in found):
        return True
    for figure in found:
        if figure.kind in (Kind.PHONE, Kind.LINK, Kind.EMAIL, Kind.MONEY):
            sentence = sentence[: figure.start] + "_" * len(figure.text) + sentence[figure.end :]
    places = [*_POSTCODE.findall(sentence), *_STREET.findall(sentence)]
    if not all(_is_ours(place, sentence, parties) for place in places):
        return True
    rest = _POSTCODE.sub("", sentence)
    return bool(_IDENTIFIER.search(rest) or _DAY_ALONE.search(rest))


def _names_them(sentence: str, parties: Parties) -> bool:
    """A name that is also a word, as Will and Price are, counts only with its capital."""
    capitalised = {word.lower() for word in re.findall(_NAME, sentence)}
    in_full = " " in parties.name and parties.name.lower() in sentence.lower()
    return bool(in_full or capitalised & parties.names or re.search(rf"\b{TITLE} [A-Z]", sentence))


def _is_theirs(figure: Figure, sentence: str, parties: Parties) -> bool:
    value = str(figure.value)
    match figure.kind:
        case Kind.PHONE:  # By its end, since +44 7700 and 07700 are one number.
            return not _is_ours(value[-9:], sentence, parties)
        case Kind.EMAIL:
            shared = _SHARED_INBOX.match(value) and figure not in parties.figures
            ours = shared or _is_ours(value, sentence, parties)
            return value == parties.address.lower() or not ours
        case Kind.LINK:
            host, _, path = value.partition("/")
            named = parties.names & set(words(value)) or host == parties.address.lower().partition("@")[2]
            brought = figure in parties.figures and host not in parties.business.lower()
            return bool(named or brought or _PERSONAL_PATH.search(f"/{path}") or "?" in host)
        case Kind.DATE:
            return not _CALENDAR.search(sentence) or bool(_OWN_DATE.search(sentence))
        case Kind.CODE:  # A model such as X200 is short.
            login = any(len(name) > 3 and name in value.lower() for name in parties.names)
            return login or sum(map(str.isdigit, value)) > 4 or (len(value) > 5 and _changes_kind(value) > 2)
    return False


def _is_ours(detail: str, sentence: str, parties: Parties) -> bool:
    detail = _squeezed(detail)
    if detail in _squeezed(parties.business):
        return True
    told = detail in _squeezed(parties.wrote)
    return not told and bool(_OURS.search(sentence)) and not _THEIRS.search(sentence)


def _changes_kind(code: str) -> int:
    return len(re.findall(r"\d+|\D+", code)) - 1


def _squeezed(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()
