"""Courtesy is a closed class: a phrase that is not listed here is a claim."""

import re
from collections.abc import Sequence

from autonomy.tracing.wording import plain
from connect_site.language.terms import words

_CONTRACTIONS = {"n't": " not", "'re": " are", "'m": " am", "'ll": " will", "'ve": " have", "'d": " would"}
_WE = "(?:i|we)"
_WE_ARE = "(?:i am|we are)"
_US = "(?:me|us)"
_VERY = "(?:(?:so|very|really|truly|always|more than|sincerely) )?"
_MESSAGE = "(?:e-?mail|mail|message|note|questions?|[ei]nquiry|query|reply|feedback|update|request)"
_THANKED_FOR = (
    f"(?:(?:your|the) (?:kind )?(?:{_MESSAGE}|patience|understanding|interest|time|words)|asking|waiting|that"
    f"|writing(?: in| back| to {_US})?|(?:getting|being) (?:back )?in touch(?: with {_US})?|confirming"
    f"|reaching out(?: to {_US})?|(?:contacting|choosing|e-?mailing|telling) {_US}|letting {_US} know"
    f"|getting back to {_US}|bringing this to our attention)"
)
_TROUBLE = "(?:the|any|this|your) (?:inconvenience|trouble|confusion|delay|wait|frustration)(?: caused)?"
_MORE = "(?:any |some )?(?:other |more |further |additional )?"
_HELP = "(?:help|assist)(?: you)?(?: further)?(?: with)?"
_IF_MORE = (
    f"(?:if|should) (?:you (?:have|need|require|would like) {_MORE}(?:questions?|queries|help|assistance"
    f"|information|anything(?: else| more| further)?)(?: or (?:concerns|need {_MORE}(?:help|assistance)))?"
    f"|there is anything(?: else| more)?(?: (?:that )?{_WE} can (?:{_HELP}|do(?: for you)?)| you need)?"
    f"|{_WE} can {_HELP}(?: anything else)?|anything (?:is unclear|else comes up)"
    f"|(?:this|that) does not (?:help|answer your questions?))"
)
_ASK_US = (
    f"(?:please )?(?:just |do |simply )?(?:feel free to |do not hesitate to )?"
    f"(?:let {_US} know|ask(?: {_US})?"
    f"|get (?:back )?in touch|reach out(?: to {_US})?|contact {_US}|write back|reply(?: to this {_MESSAGE})?)"
)
_GLAD = f"(?:{_WE_ARE} |{_WE} (?:will|would) be )?{_VERY}(?:glad|happy|pleased|here)"
_COLLEAGUE = (
    "(?:a colleague|one of (?:my|our) colleagues|a member of (?:our|the) team|someone (?:from|on) our team)"
)
_GREETING = "(?:hello|hi|hey|dear|greetings|good (?:morning|afternoon|evening|day))"

_PHRASES = (
    f"{_GREETING}(?: (?:there|again|all|team|customer|sir|madam|sir or madam|sir/madam))?",
    f"(?:many )?(?:thanks|thank you)(?: (?:so|very) much| a lot)?(?: again)?"
    f"(?: for {_THANKED_FOR}(?: and {_THANKED_FOR})?)?",
    f"{_WE} {_VERY}appreciate (?:it|{_THANKED_FOR})",
    f"(?:(?:{_WE_ARE} )?{_VERY}sorry|{_WE} {_VERY}apologi[sz]e|(?:my |our )?apologies)"
    f"(?: (?:for|about) (?:{_TROUBLE}|that|this)| to hear (?:that|this)| to (?:keep|have kept) you waiting)?",
    "you are (?:very |most )?welcome|(?:it is |it was )?(?:my|our|a) pleasure",
    f"{_GLAD} (?:to {_HELP}|to hear (?:it|that|from you)"
    f"|(?:to hear )?(?:that )?(?:{_WE} could help|(?:it|that|this) helped))(?: {_IF_MORE})?",
    f"(?:{_WE} )?hope (?:that )?(?:this|that|it) (?:helps|is helpful|answers your questions?)",
    f"(?:{_WE} )?hope (?:you are (?:doing )?well|this {_MESSAGE} finds you well)",
    f"{_IF_MORE},? (?:{_ASK_US}|{_GLAD} to {_HELP})|{_ASK_US} {_IF_MORE}",
    f"(?:please )?(?:feel free|do not hesitate) to (?:ask|get in touch|reach out|contact {_US})",
    f"is there anything else (?:that )?{_WE} can {_HELP}(?: today)?|how (?:can|may) {_WE} {_HELP}(?: today)?",
    f"{_WE} do not have (?:that|an|the) answer(?: to (?:that|this|your other questions?))? yet",
    f"{_COLLEAGUE} will (?:look into|take a look at) (?:this|that|it|your {_MESSAGE})(?: for you)?",
    "here (?:is|are) (?:how(?: to do (?:it|that|this))?|the (?:steps|details)"
    "|what (?:to do|you need to know))",
    "(?:please )?follow these steps|(?:good|great) question|to answer your questions?",
    "(?:with )?(?:(?:kind|kindest|best|warm|warmest) )?(?:regards|wishes)",
    "(?:yours )?(?:sincerely|faithfully)",
    "all the best|best|cheers|take care|warmly|with thanks|yours truly",
    "(?:have|(?:i |we )?hope you have) a (?:good|great|nice|lovely|wonderful) (?:day|evening|week|weekend)",
)
_COURTESY = re.compile("|".join(f"(?:{phrase})" for phrase in _PHRASES))
_ADDRESSED = re.compile(rf"({_GREETING}|thanks|thank you|you are (?:very )?welcome) (.+)")
_SIGNED = {"the", "team", "support", "customer", "service", "at", "from"}
_TITLES = {"mr", "mrs", "ms", "miss", "mx", "dr", "prof"}
_THANKS_FOR_TOPIC = re.compile(r"(thank.{1,60}?) (?:about|regarding) (?:the |your |an? )?(.+)")
_ASSERTS = re.compile(r"\b(?:is|are|was|were|has|have|will|can|which|that|and|our|we|free|\w{3,}ed)\b")
_BREAK = re.compile(r"[,;:!](?: and| but| so)? | [-–—] |—| (?:and|but) ")
_LEAD_IN = re.compile(
    r"(?:(?:yes|no|also|unfortunately|however|in addition|of course|certainly|sure|good news)[,:!] "
    r"|unfortunately |(?:i'm|i am|we're|we are) afraid(?: that|,)? |please note(?: that|:|,)? )",
    re.I,
)
_YES_OR_NO = re.compile(r"(yes|no|of course|certainly|sure)[,:!] ", re.I)
LONGEST = 300  # Characters. No courtesy is longer, and the bound keeps the search linear.
MOST_PHRASES = 8


def claim_in(sentence: str, names: Sequence[str], customer_text: str) -> str:
    """What is left of a sentence without the courtesy at either end: "" when it is all courtesy."""
    text, answer = plain(sentence), ""
    for _ in range(MOST_PHRASES):
        if _is_courtesy(text, names, customer_text):
            return answer
        if verdict := _YES_OR_NO.match(text):  # "No, sorry" answers a question.
            answer = verdict[1].capitalize()
        rest = _trimmed(text, names, customer_text)
        if rest == text:
            break
        text = rest
    return text[:1].upper() + text[1:]


def _trimmed(text: str, names: Sequence[str], customer_text: str) -> str:
    if lead_in := _LEAD_IN.match(text):
        return text[lead_in.end() :]
    for cut in reversed(list(_BREAK.finditer(text, 0, LONGEST))):
        if _is_courtesy(text[: cut.start()], names, customer_text, alone=cut[0][0] in ",:"):
            return text[cut.end() :]
    for cut in _BREAK.finditer(text, max(0, len(text) - LONGEST)):
        if _COURTESY.fullmatch(_spelt_out(text[cut.end() :], names)):
            return text[: cut.start()]
    return text


def _is_courtesy(text: str, names: Sequence[str], customer_text: str, *, alone: bool = True) -> bool:
    if len(text) > LONGEST:
        return False
    phrase = _spelt_out(text, names)
    if not phrase or _COURTESY.fullmatch(phrase):
        return True
    named = {word for name in names for word in words(name)}
    if addressed := _ADDRESSED.fullmatch(phrase):
        who = text.rstrip(" .,!:").split()[-len(addressed[2].split()) :]
        if _is_name(who, named, customer_text):
            return True
    if topic := _THANKS_FOR_TOPIC.fullmatch(phrase):
        theirs = set(words(topic[2])) <= set(words(customer_text)) and len(topic[2].split()) <= 5
        return bool(theirs and _COURTESY.fullmatch(topic[1]) and not _ASSERTS.search(topic[2]))
    return alone and bool(named & set(words(text))) and set(words(text)) <= named | _SIGNED | _TITLES


def _is_name(who: Sequence[str], named: set[str], customer_text: str) -> bool:
    """A name that we were given or that the customer wrote; when we have neither, anything like a name."""
    spelt = set(words(" ".join(who))) - _TITLES
    looks_right = len(who) <= 3 and all(word[0].isalpha() and not word[0].islower() for word in who)
    if not named and not customer_text:
        return looks_right
    return bool(spelt) and (spelt <= named or (looks_right and spelt <= named | set(words(customer_text))))


def _spelt_out(text: str, names: Sequence[str]) -> str:
    phrase = text.lower().strip(" .,!?:;-–—*_")
    for short, full in _CONTRACTIONS.items():
        phrase = phrase.replace(short, full)
    phrase = re.sub(r"\b(here|there|it|that)'s\b", r"\1 is", phrase)
    for name in filter(None, names):
        phrase = re.sub(
            rf"\b(contacting|choosing|(?:out|writing) to|touch with) {re.escape(name.lower())}$",
            r"\1 us",
            phrase,
        )
    return phrase
