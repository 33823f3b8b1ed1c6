"""Keeps of a sentence what would be true for any customer. In doubt it keeps nothing."""

import re

from autonomy.offers.details import KIN, REFERENCE, TITLE, Parties, has_details
from autonomy.promises import is_promise
from autonomy.tracing.courtesy import claim_in
from autonomy.tracing.wording import LIST_MARKER, plain
from connect_site.language.terms import words
from knowledge.derivation.cues import leans

LONGEST_SENTENCE = 500
LONGEST_QUESTION = 200

_SMALL_TALK = re.compile(
    r"(?:thank|many thanks|(?:so |very )?sorry|apolog|congrat|enjoy|hope|good luck|have (?:a|fun)|what an? |"
    r"glad|great\b|lovely|nice|happy |welcome|looking forward|see you|speak soon|no (?:problem|worries)|"
    r"(?:that|this|it) (?:sounds|must|looks)|hello|hi\b|dear\b|all (?:done|sorted|set)|done\b|sorted|sent from)|"
    r".*\b(?:we(?: are|'re) (?:\w+ )?(?:sorry|glad|delighted|thrilled)|we (?:hope|apologi|appreciate|"
    r"understand|look forward)|let (?:me|us) know|bear with|don't worry)",
    re.I,
)
_ASIDE = re.compile(
    r"(?:(?:by the way|btw|fyi|actually|just so you know|for (?:future )?reference|for next time|p\.?s\.?)"
    r"[,:]? |(?:i can confirm|just to (?:confirm|let you know)|the good news is)(?: that|,)? )",
    re.I,
)
_ADVICE = re.compile(r"\bI(?:'d| would)? (recommend|suggest)\b")
# These speak of one case whatever surrounds them.
_ONE_CASE = re.compile(
    r"(?-i:\bI\b)|\b(?:i'(?:ve|m|ll|d)|me|(?-i:my)|he|she|him|his|her|"
    rf"your {KIN}|in your case|for you|yours|this (?:time|once|occasion)|goodwill|one-off|as an exception|"
    r"as (?:promised|discussed|agreed|requested)|attached|enclosed|today|tonight|tomorrow|yesterday|"
    r"(?:this|next|last) (?:morning|afternoon|evening|week(?:end)?|month|\w+day)|\w+ ago|"
    r"our (?:records|system shows)|on (?:file|its way|their way|the way)|out for delivery|"
    r"you (?:mention|describe|sent|asked|said)\w*|the (?:\w+ )?(?:total|balance) (?:is|comes|of)|"
    r"th(?:is|at) (?:order|parcel|booking|invoice|payment|refund|charge|account)|here(?: is|'s| are) your)\b|"
    r"^(?:please|could you|can you) (?:send|confirm|reply|tell|provide|forward|share|try again)\b",
    re.I,
)
_CONDITION = re.compile(
    r"\b(?:if|once|when(?:ever)?|unless|until|after|before|as soon as|as long as|provided|where|while|"
    r"make sure|check that|that|which|who)\b[^,;]*",
    re.I,
)
_THING = r"(?:order|parcel|package|refund|replacement|payment|booking|invoice|item|driver|courier|engineer)"
# These do so unless they are a condition: "if your parcel was damaged" is anybody's.
_WHAT_HAPPENED = re.compile(
    r"\b(?:was|were|had|did|went|took|got|came)(?:n't)?\b|"
    r"(?:\b(?:has|have)(?:n't| not)?|'s|'ve)(?: now| just| already| also)? (?:been|gone|left|arrived|shipped)\b|"
    r"\b(?:we|you)(?:'ve| have)?(?: now| just| already| also)? (?:(?!need|\w*ceed)\w{2,}ed|sent|paid|made|put|"
    r"found|bought|chose|gave|given|taken|spoke\w*|left|owe|still have|currently)\b|"
    r"\byou(?: are|'re) (?:now|still|already|currently|on|booked|due|entitled|eligible|all set|down|in)\b|"
    r"\byou have (?:\d+|\w+) (?:\w+ ){0,2}(?:left|remaining|outstanding)\b|\b(?:on|in) your account is\b|"
    r"\bthere (?:is|are) [^.]{1,60} on your\b|"
    r"(?:^|[,;] |\b(?:and|but|so|as|since|because|like|shows?) )your (?:[\w'£$€.-]+ ){1,5}?"
    r"(?:is|are|has|have|will|should|ships?|renews?|expires?|ends?|comes?|starts?|shows?|runs?|qualifies|"
    r"left|\w+ed)(?:n't)?\b|"
    rf"^(?:the|a|it)(?: (?:\w+ )?{_THING})? (?:should (?:arrive|reach|be with)|(?:is|are) (?:due|being|now with)|"
    r"will (?:arrive|reach|be with)|left|arrived|shipped|tried|failed)\b|"
    rf"^the (?:\w+ )?{_THING} (?:of|for) [£$€]|\bwe can see\b",
    re.I,
)
_SECOND_STATEMENT = re.compile(r"; |,? but |,? because ")
_ABOUT_THEIRS = re.compile(
    r"\b(?:where(?: is|'s| are)|when (?:will|is|does)|has|have|did|was|is|why \w+) (?:my|our)\b|\bdid you\b|"
    r"\b(?:today|tonight|tomorrow|yesterday|he|she|him|her)\b",
    re.I,
)
_ASKS = re.compile(
    r"(?:^|[,:;] (?:and |so |but )?|\b(?:also|and|so|but) )((?:how|what|why|where|which|who|when|can|could|"
    r"do|does|is|are|will|would|should|may)\b.*)",
    re.I,
)


def statement(sentence: str, parties: Parties) -> str:
    """The sentence without courtesy and without the customer, or "" if nothing general is left."""
    if len(sentence) > LONGEST_SENTENCE:
        return ""
    marker, text = LIST_MARKER.match(sentence), _unaddressed(plain(sentence), parties)
    answer = re.match(r"(?:Yes|No), ", text)
    text = text[aside.end() :] if (aside := _ASIDE.match(text)) else text
    text = _ADVICE.sub(r"we \1", claim_in(text, [parties.name], parties.wrote))
    if not _is_general(text, parties):
        parts = _SECOND_STATEMENT.split(text, maxsplit=1)
        text, answer = parts[1] if len(parts) > 1 else "", None
        if (
            len(text.split()) < 4
            or leans(text)
            or re.search(r"\byour?\b", text)
            or not _is_general(text, parties)
        ):
            return ""
    if marker:
        return marker[0].lstrip() + text
    if answer and text not in ("Yes", "No"):
        text = answer[0] + _as_written(text, sentence)
    return _capitalised(text) + ("" if text.endswith((".", "!", ":", '"', ")")) else ".")


def question(asked: str, parties: Parties) -> str:
    """A customer's question as anybody might put it, or "" if it cannot be."""
    text = _unaddressed(plain(asked[:LONGEST_SENTENCE]), parties)
    text = re.sub(rf" ?\((?:{REFERENCE})\)| (?:for|on|with|from) (?:my )?(?:{REFERENCE})", "", text)
    text = re.sub(rf"(\b{KIN}),? [A-Z]\w+,?", r"\1", text)
    if found := _ASKS.search(text):
        text = found[1]
    if len(text) > LONGEST_QUESTION or _ABOUT_THEIRS.search(text) or has_details(text, parties):
        return ""
    return _capitalised(text)


def is_courtesy(sentence: str, parties: Parties) -> bool:
    text = claim_in(_unaddressed(plain(sentence[:LONGEST_SENTENCE]), parties), [parties.name], parties.wrote)
    return not text or bool(re.match(r"(?:many )?thank|hello|hi\b|dear\b", text, re.I))


def _is_general(text: str, parties: Parties) -> bool:
    return bool(words(text)) and not (
        text.endswith("?")
        or _SMALL_TALK.match(text)
        or _ONE_CASE.search(text)
        or _WHAT_HAPPENED.search(_CONDITION.sub("", text).lstrip(", "))
        or is_promise(text)
        or has_details(text, parties)
    )


def _unaddressed(text: str, parties: Parties) -> str:
    """Without the name in "Ana, we do" and in "We do, Mrs Ruiz."."""
    if not parties.names:
        return text
    name = "|".join(map(re.escape, sorted(parties.names)))
    called = rf"(?:{TITLE} )?(?=[A-ZÀ-Þ])(?i:(?:{name})(?: (?:{name}))*)"
    text = re.sub(rf"^(?:(?:Hi|Hello|Dear) )?{called}(?:,| [-–]) |, {called}(?=[.!?]?$)", "", text)
    return re.sub(rf"^(Yes|No|Sorry|Unfortunately),? {called},", r"\1,", text)


def _as_written(text: str, sentence: str) -> str:
    """With the first letter that it had in the middle of the sentence."""
    return text if text.split()[0] in plain(sentence) else text[0].lower() + text[1:]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
