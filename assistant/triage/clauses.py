"""The grammar of asking: which parts of a sentence are questions or requests."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from assistant.triage.patterns import any_of
from assistant.triage.words import terms


class Mood(Enum):
    STATEMENT = auto()
    QUESTION = auto()
    REQUEST = auto()


@dataclass(frozen=True)
class Clause:
    text: str
    mood: Mood
    aside: bool = False  # Pasted output or small print, rather than the customer speaking to us.


_AUXILIARY = r"(?:is|are|am|was|were|do|does|did|can|could|will|would|should|shall|may|must|has|have)(?:n't)?"
_PRONOUN = r"(?:i|we|you|u|it|they|he|she|there|anyone|anybody|someone|somebody)"
_DETERMINER = r"(?:the|a|an|my|our|your|this|that|these|those|any|all)"
_WH = r"(?:how|what|when|where|which|who|why)"
_DIRECT = (
    rf"{_WH} {_AUXILIARY}|(?:how|what|when|where|who)'s|how (?:long|much|many|often|soon|far|come|about|to)|"
    rf"what (?:about|happens|if|time|size|kind|sort|type)|(?:how|what|which) (?:\w+ ){{1,2}}{_AUXILIARY}|"
    rf"(?:what|which) \w+ of \w+|how \w+ an? \w+ {_AUXILIARY}|who (?!was|has|is)\w+s"
)
_INVERTED = (
    rf"(?:do|have) (?:i|we|you|u|they)|(?!do |have ){_AUXILIARY} (?:{_PRONOUN}|{_DETERMINER})|"
    r"do (?:the|these|those|your|all|any) \w+ (?:\w+ )?(?:come|have|need|work|fit|include|run|get)|"
    r"do (?:the|these|those|your) (?:\w+ )?\w+s \w+ \w+"
)
_HEDGE = r"(?:roughly|about|approximately|typically|usually|normally|exactly|realistically)"
_OPENER = any_of(
    _DIRECT,
    rf"{_HEDGE},? (?:{_DIRECT})",
    _INVERTED,
    r"any (?:chance|idea|news|update|way)|(?:ok|okay|alright|safe|possible) (?:to|if)",
    r"(?:does|is|are|can)(?! (?:\w+ly|also|still|now|not|anyway)\b) \w+ \w+",
)
_SURE_OPENER = any_of(
    r"(?:how|what|where|when|why) (?:do|does|can|should|would|will) (?:i|we|you)",
    r"how (?:long|much|many \w+) (?:is|are|do|does|will|would)",
    r"(?:can|could|do|should) (?:i|we)(?= \w)|(?:do|can|could) (?:you|u)|is there|are there|does it",
)
_CONNECTIVE = (
    r"(?:and|also|but|so|oh|plus|then|just|now|ok(?! to)|okay(?! to)|well|finally|lastly|first(?:ly)?|"
    r"second(?:ly)?|"
    r"third(?:ly)?|anyway|btw|by the way|separately|additionally|however|sorry|p\.?s\.?|if so|if yes|if not)"
)
CONNECTIVES = re.compile(rf"(?:{_CONNECTIVE}(?!\w)[,:]? ){{0,4}}", re.I)
_JOINT = re.compile(r"(?:[,;:]|\.\.\.| [-–—]) |(?<= )(?=(?:and|also|but|so|plus)\b)", re.I)
_EMBEDDED = any_of(_WH, "whether")
_CONDITION = any_of(r"if|when|once|after|before|as|since|for|with|in|on|at|given|assuming|say|suppose")
INDIRECT = any_of(
    r"(?:(?:i|we)(?:'d| would)? )?(?:also |just |really )?(?:like|love|want|wanted|need|needed|trying|"
    r"keen) to "
    r"(?:know|find out|understand|ask|check|confirm|determine|learn)"
    rf"(?=[,:]| (?:{_WH}|{_DETERMINER}|if|whether|about|more|is|are|do|does|can)\b)",
    r"(?:(?:i|we)(?:'m|'re| am| are| was| were)? )?(?:also |just )?(?:wonder(?:ing|ed)?|curious)"
    rf"(?=[,:]| (?:{_WH}|{_AUXILIARY}|if|whether|about|as to)\b)",
    r"(?:(?:can|could|would|will) (?:you|u|someone|anyone) )?(?:please |kindly |also |just )*"
    r"(?:tell (?:me|us)|let (?:me|us) know|"
    r"remind me)(?= (?:\w+ )?(?:how|what|wh\w+|if|the|your|about|more)\b)",
    r"(?:(?:can|could|would) (?:you|someone|anyone) (?:please )?|please |kindly )(?:explain|clarify|advise)",
    r"(?:not sure|unsure|forgotten|i forget|can't (?:remember|recall)|"
    r"can't (?:work out|figure out|find|see|tell)|any idea|do you know)"
    rf"(?= (?:{_WH}|whether)\b(?! (?:i|we)(?:'m|'ll|'re| am| will| are)\b))",
    r"(?:i'm |i am )?(?:writing|emailing) to (?:ask|enquire|inquire|check)|my question is",
    r"just checking(?= if| wh)|my questions are",
    r"(?:interested|useful|helpful|good|would help) to (?:know|hear)(?= (?:if|whether|how|what|the|your)\b)",
    r"(?:can't|couldn't|didn't) (?:see|find) anything (?:about|on)(?= .+ either)",
    r"(?:i|we) (?:assume|presume|take it)(?= .+ (?:too|as well)\W*$)",
    r"(?:\w+ ){0,3}(?:(?:wants|needs|would like|'d like) to know|asks|is asking|(?:has )?asked me to "
    r"(?:ask|check|find out))(?= (?:if|whether|how|what|when|where|which|who|the|your)\b)",
    r"(?:what|the (?:\w+ )?(?:thing|bit|part)(?: that)?) (?:i|we)(?:'m|'d|'re)? (?:\w+ )?"
    r"(?:can't|cannot|couldn't|don't|not|need|want|like) (?:\S+ ){1,6}?(?:is|was)"
    rf"(?=[,:]| (?:{_WH}|if|whether|the|your)\b)",
    r"(?:please|kindly) (?:state|specify|indicate|confirm(?= (?:whether|if|how|what|the [^,]+,)))",
    r"(?:i|we)(?:'d| would)? also (?:be interested in|like details of)|same question (?:for|about)",
)
_DOING = (
    r"(?:cancel|refund|send|resend|change|update|book|reserve|add|remove|delete|close|replace|exchange|swap|"
    r"upgrade|downgrade|extend|reset|unlock|ship|dispatch|arrange|issue|credit|reschedule|move|amend|hold|"
    r"put|give|make|process|apply|confirm|check|email|transfer|renew|pause|sign|set|look|quote|match|waive)"
)
_REQUEST = any_of(
    r"(?:please|pls|plz|kindly),? "
    r"(?!note|see|find (?:attached|below|enclosed)|excuse|forgive|thank|pass|bear)\w+",
    rf"^{_DOING} (?:me|us|my|our|it|them|this|that|order)",
    r"(?:i|we)(?:'d| would)? (?:like|want|need|expect) (?:you|someone|somebody) to",
    r"(?:grateful|appreciate(?: it)?|great|helpful) if (?:you|someone)",
)
_FIRM_OPENER = any_of(_DIRECT, _INVERTED, r"(?:please|pls) \w+")
_ASKS_US = any_of(
    rf"(?:{_WH} (?:\w+ ){{0,2}})?{_AUXILIARY} (?:i|we|you|u|there)",
    r"(?:please|pls) \w+",
    r"how (?:long|much|many)",
    r"(?:is|has|does|will|can) it",
)
_RELATIVE = any_of(
    rf"(?:which|who) (?:is|was|are|has|will|would|{_PRONOUN}|{_DETERMINER})(?! (?:better|best|the \w+est))",
    r"who's an?",
)
_EXCLAIMS = any_of(
    r"what an?|how (?:lovely|nice|kind|wonderful)|will do|(?:was|am|were|have|has|did) (?:a|an|the)"
)
_INVERTED_LATER = any_of(
    rf"{_AUXILIARY} (?:i|we|you|there)",
    r"(?<!he )(?<!it )(?:does|will|would|can) (?:it|the|my|that)(?!.*,)",
    rf"(?<=, )(?:{_HEDGE} )?how (?:long|much|many|often|soon|far)(?: \w+)? {_AUXILIARY}",
)
_FINITE = any_of(_AUXILIARY)
_LISTED = any_of(r"whether|how|what")
_ITEM = r"(?:the|your|any) [^,]+"
_REST_OF_LIST = re.compile(rf"(?:{_ITEM}, )*(?:{_ITEM},? )?and (?:{_ITEM}|(?:whether|how|what) .+)", re.I)
_ENDS_BARE = re.compile(rf"(?:{_ITEM}, )*and (?!.*\b(?:{_AUXILIARY}|{_PRONOUN}|thanks?)\b)[^,]+", re.I)
_UNFINISHED = any_of(rf"(?!.*\b{_AUXILIARY}\b)(?:how (?:far|long|big|high)|what (?:size|kind|type))")
_PLACEHOLDER = re.compile(r"""['" ]\?{3,}|['"]\?['"]""")  # As a program prints for a name it lacks.
_LEADING_THANKS = re.compile(
    r"((?:\w+,? )?(?:thanks|thank you|cheers)(?: \w+){0,2})(?:,| [-–—]) (?=\S+ \S+ \S)", re.I
)
_DANGLING = re.compile(r",? (?:and|but|so|also)$")
MAX_JOINTS = 20


def clauses_of(sentences: Sequence[str], asides: Container[str] = ()) -> list[Clause]:
    clauses = []
    for sentence in sentences:
        marked = "?" in _PLACEHOLDER.sub("", sentence)[-3:]
        if sentence in asides and not marked:
            clauses.append(Clause(sentence, Mood.STATEMENT, aside=True))
        else:
            clauses += [Clause(text, mood) for text, mood in _moods(_parts(sentence), marked=marked)]
    return clauses


def _parts(sentence: str) -> list[str]:
    """Cuts where a new question starts. A leading condition stays with its question."""
    # Left on, the thanks would colour how the rest is read.
    thanks = _LEADING_THANKS.match(sentence)
    parts, start = ([thanks[1]], thanks.end()) if thanks else ([], 0)
    cuts = {joint.end(): True for joint in _JOINT.finditer(sentence)}
    if sentence[-1] not in ".?!" or (sentence.islower() and "," not in sentence):
        cuts = {opener.start(): False for opener in _SURE_OPENER.finditer(sentence)} | cuts
    for cut in sorted(cut for cut in cuts if cut > start)[:MAX_JOINTS]:
        before, after = sentence[start:cut], sentence[cut:]
        in_brackets = before.count("(") > before.count(")")
        listed = cuts[cut] and _lists(sentence[:cut], after, begun=bool(parts))
        if not in_brackets and (listed or _starts_anew(before, after, at_joint=cuts[cut])):
            parts.append(_DANGLING.sub("", before.rstrip(" ,;:-–—")))
            start = cut
    return [*parts, sentence[start:]]


def _lists(before: str, after: str, *, begun: bool) -> bool:
    """As in "Please state the width, the weight and your lead time", which wants three answers."""
    lead = INDIRECT.search(before)
    if not lead or not re.match(rf" {_ITEM}", before[lead.end() :]):
        return False
    third_item = _ENDS_BARE.fullmatch(after) and before.endswith(", ") and (begun or "," in after)
    if not (third_item or _REST_OF_LIST.fullmatch(after)):
        return False
    return before.endswith(", ") or (begun and "," in before[lead.end() :])


def _starts_anew(before: str, after: str, *, at_joint: bool) -> bool:
    head, rest = without_connectives(before), without_connectives(after)
    conditional = _CONDITION.match(head) and not _asks(head) and not head.endswith(": ")
    if len(head.split()) < 2 or conditional or head.endswith(("if so, ", "if yes, ", "if not, ")):
        return False
    if not at_joint:
        in_question = _EMBEDDED.search(" ".join(head.split()[-4:])) or head.endswith(" or ")
        in_question = in_question or bool(_UNFINISHED.match(head))
        return bool(terms(head)) and not in_question and not INDIRECT.search(head[-30:])
    joined_by_and = rest != after
    if (
        _asks(head)
        and joined_by_and
        and (_EMBEDDED.match(rest) or (INDIRECT.search(head) and rest[:3] == "if "))
    ):
        return True
    another_item = joined_by_and and (
        rest.startswith("about ") or (before.endswith(", ") and re.match(_ITEM, rest))
    )
    if INDIRECT.search(head) and (_LISTED.match(rest) or (another_item and not _FINITE.search(rest))):
        return True
    if _RELATIVE.match(rest) and not (_asks(head) and joined_by_and):
        return False
    # In a statement, a bare verb more often continues the clause: "it is old and has a dent".
    if not _asks(head) and not after.endswith("?"):
        unpunctuated = after[-1:] not in ".!" and _SURE_OPENER.match(rest)
        return bool(unpunctuated or _ASKS_US.match(rest) or INDIRECT.match(rest))
    asks_under_condition = joined_by_and and _asks(head) and _CONDITION.match(rest) and _asks(rest)
    asks_again = (
        joined_by_and and _asks(head) and (before.endswith(", ") or rest[:5] == "does ") and _asks(rest)
    )
    return bool(_FIRM_OPENER.match(rest) or INDIRECT.match(rest) or asks_under_condition or asks_again)


def _moods(parts: list[str], *, marked: bool) -> list[tuple[str, Mood]]:
    moods: list[tuple[str, Mood]] = []
    for number, part in enumerate(parts, 1):
        bare = without_connectives(part)
        before = moods[-1][1] if moods else Mood.STATEMENT
        listed = before is Mood.REQUEST and re.match(_ITEM, bare)
        follows = listed or (before is Mood.QUESTION and not _REQUEST.match(bare))
        if _asks(bare) or follows or (marked and number == len(parts)):
            moods.append((part, Mood.QUESTION))
        else:
            moods.append((part, Mood.REQUEST if _REQUEST.search(bare) else Mood.STATEMENT))
    return moods


def _asks(clause: str) -> bool:
    if INDIRECT.search(clause):
        return True
    if _CONDITION.match(clause) and _INVERTED_LATER.search(clause):
        return True
    return bool(_OPENER.match(clause)) and not _EXCLAIMS.match(clause)


def without_connectives(text: str) -> str:
    found = CONNECTIVES.match(text)
    return text[found.end() :] if found else text
