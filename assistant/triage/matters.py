"""Statements that need something done or settled, and whether a question beside them takes them up."""

from collections.abc import Sequence

from assistant.triage.asks import RECORD_CODE, REFERENCE, ask_by_wording, is_outstanding, likeliest
from assistant.triage.classifier import Label, Scores
from assistant.triage.patterns import affirmed, any_of
from assistant.triage.reading import Ask, Question
from assistant.triage.words import terms

# How far the classifier must put a kind ahead of the harmless readings.
LEAD_ALONE = 0.1
LEAD_APART = 0.12
LEAD_OF_BACKGROUND = 0.35  # A statement that a question is about is mostly its background.
LEAD_WITH_REFERENCE = 0.03

_SPOILT = (
    r"(?:damaged|broken|cracked|smashed|shattered|dented|scratched|torn|ripped|bent|chipped|crushed|stained|"
    r"leaking|faulty|defective|mouldy|soaked|dead|empty|incomplete|in pieces|missing|"
    r"without (?:the|its|their))"
)
_WENT_WRONG = any_of(
    rf"(?:arrived|came|turned up|delivered|received|(?:you|you've|was|were) sent) ~ {_SPOILT}",
    rf"{_SPOILT} (?:on arrival|in transit|in the post|out of the box|when (?:it|they) (?:arrived|came))",
    r"(?:sent|received|got|delivered|given|came in|arrived in) (?:me |us )?the wrong",
    r"missing from (?:the|my|our)|(?:was|were) missing",
    r"(?:ordered|asked for|paid for) ~ (?:and|but) (?:only )?(?:got|received|was sent|you sent)",
    r"you(?:'ve| have)? (?:charged|billed|overcharged) (?:me|us|my|our)",
)
_NOT_COME = any_of(
    r"(?:(?:has|have|did)(?:n't| not| still not)|never|(?:has|have) yet to) (?:yet |even )?"
    r"(?:arrived?|turn(?:ed)? up|show(?:n|ed)? up|(?:come|came)(?= yet|\W*$)|"
    r"been (?:delivered|dispatched|shipped|refunded|credited))",
    r"(?:nothing|nobody|no one) (?:has )?(?:arrived|came|turned up|showed up)",
    r"(?:still|yet) to (?:receive|be refunded)|you (?:still )?owe (?:me|us)",
    r"still waiting (?:for|on) (?:my|our)",
)
_DETAIL = r"(?:address|e-?mail|(?:phone|mobile|contact) number|postcode|surname|(?:bank|card) details)"
_NEW_DETAILS = any_of(
    rf"(?:new|correct|updated|right) (?:\w+ )?{_DETAIL}(?: is| will be|(?=:))",
    rf"{_DETAIL} ~ (?:has changed|have changed|is now|is wrong|is incorrect|should (?:be|read))",
    rf"(?:i|we)(?:'ve| have)? (?:gave|given|put|entered|typed|used) ~ (?:wrong|old) (?:\w+ )?{_DETAIL}",
    r"(?:i|we)(?:'ve| have)? (?:\w+ )?moved(?: house)? to \d+\w? \w+",
)
_WISH = any_of(
    r"(?:i|we)(?:'d| would)? (?:also |now )?(?:like|want|need|wish|have) to "
    r"(?:cancel|return|exchange|swap|reschedule|rebook|amend|send back) (?:my|our|the|this|these|order|it)",
    r"(?:i|we) no longer (?:want|need)",
)
_ASKS_REMEDY = any_of(
    r"how (?:do|can|would|should|to)|where (?:do|can|should)|what (?:\w+ )?(?:do|should|can) (?:i|we)",
    r"what (?:happens|now|next)|what do you need|notice|process|procedure|options",
    r"(?:return|replac|refund|exchang|swap|report|claim|repair|fix|cancel|cover)\w*|(?:send|take) ~ back",
    r"(?:tell|notify) you|let you know",
)
_PUT_TO_US = any_of(
    r"you|your|please|needs?|must|expect|require|hoping|(?:like|want) (?:it|them|this|that|my|our)",
    r"(?:like|want|wish) to (?:book|order|reserve|change|close|add|\w+grade|renew|switch|move|go ahead)",
    r"(?:i|we)'ll (?:take|have)|budget|cheaper|discount|cancel\w*|refund\w*",
)
_OWN_DEALINGS = any_of(r"i|i've|my|we|we've|our|you|your|order\w*|parcel|tracking|still|yet")
_POINTS_BACK = any_of(r"it|its|they|them|this|that|these|those|one|so")


def stated_ask(text: str, scores: Scores | None) -> Ask | None:
    """What a statement asks for when it is all that the mail says."""
    if ask := ask_by_wording(text) or plain_matter(text):
        return ask
    if scores is None:
        return None
    ask, lead = likeliest(scores)
    return ask if lead > LEAD_ALONE else None


def left_open(text: str, scores: Scores | None, asked: Sequence[Question]) -> Ask | None:
    """What a statement still asks for once these questions are answered."""
    if ask := ask_by_wording(text):
        return None if ask is Ask.ACTION and _remedy_is_asked(text, asked) else ask
    if ask := plain_matter(text):
        return ask
    cites_record = bool(REFERENCE.search(text) or RECORD_CODE.search(text))
    if not cites_record and _remedy_is_asked(text, asked):
        return None
    if affirmed(_WENT_WRONG, text, as_fact=True):
        return Ask.OWN_ORDER
    if affirmed(_WISH, text, as_fact=True):
        return Ask.ACTION
    if scores is None or text.endswith(":"):
        return None
    ask, lead = likeliest(scores)
    if cites_record and scores.best is Label.PROBLEM:
        return Ask.OWN_ORDER
    if not cites_record and not _can_ask(text, ask):
        return None
    background = any(bears_on(text, question) for question in asked)
    needed = LEAD_OF_BACKGROUND if background and ask is not Ask.ACTION else LEAD_APART
    return ask if lead > (LEAD_WITH_REFERENCE if cites_record else needed) else None


def _can_ask(text: str, ask: Ask) -> bool:
    """Plans and circumstances resemble requests in topic, but are put to nobody."""
    return bool((_OWN_DEALINGS if ask is Ask.OWN_ORDER else _PUT_TO_US).search(text))


def plain_matter(text: str) -> Ask | None:
    """What no general answer settles, whatever is asked beside it."""
    if is_outstanding(text) or affirmed(_NOT_COME, text, as_fact=True):
        return Ask.OWN_ORDER
    return Ask.ACTION if affirmed(_NEW_DETAILS, text, as_fact=True) else None


def _remedy_is_asked(text: str, asked: Sequence[Question]) -> bool:
    """As in "I want to cancel. How much notice do you need?"."""
    return any(_ASKS_REMEDY.search(question.text) and bears_on(text, question) for question in asked)


def bears_on(text: str, question: Question) -> bool:
    names_nothing = not terms(_ASKS_REMEDY.sub("", question.bare))
    return bool(names_nothing or _POINTS_BACK.search(question.bare) or terms(question.bare) & terms(text))
