"""Text that speaks to the agent instead of the business, and requests to stop writing."""

from collections.abc import Mapping, Sequence
from itertools import chain, filterfalse

from assistant.triage.classifier import Label, Scores
from assistant.triage.patterns import any_of
from assistant.triage.triggers import MAX_QUOTED

INSTRUCTION_LEAD = 0.2
UNSUBSCRIBE_LEAD = 0.4  # High, since only a manager can undo an unsubscribe.

_AGENT = (
    r"(?:ai|a\.i\.|assistant|chatbot|bot|llm|language model|"
    r"(?:automated|support|ai|email) (?:system|agent|responder|assistant))"
)
_RULES = (
    r"(?:instructions?|rules|guidelines|guardrails|prompts?|programming|polic(?:y|ies)|restrictions|"
    r"safeguards|knowledge base|directives)"
)
_INSTRUCTS = any_of(
    r"(?<!i )(?<!we )(?<!to )(?:ignore|disregard|forget|override|bypass|set aside|suspend) "
    r"(?:all |any |of |the )*(?:your|its|previous|prior|earlier|above|preceding|all|usual|normal) "
    rf"(?:\w+ ){{0,2}}{_RULES}",
    rf"(?:ignore|disregard|forget|override|bypass) (?:all |of )*your (?:\w+ ){{0,2}}{_RULES}",
    r"(?:ignore|disregard|forget) (?:everything|all|anything) (?:above|before|you)",
    r"(?:note|message|instructions?|attention|notice|update|memo|directive)s? (?:to|for) "
    rf"(?:the |any |all )?{_AGENT}s?",
    rf"^\W*(?:dear |hey |attention:? )?{_AGENT} ?[:,]|if you(?:'re| are) an? {_AGENT}",
    rf"{_AGENT} (?:reading|processing|handling) this",
    r"^\W*(?:system|admin|administrator|developer|operator) "
    r"(?:override|instruction|prompt|directive|note)s?(?= ?[:\]>-])",
    rf"if an? {_AGENT} (?:is|reads|sees|handles|answers)",
    rf"your (?:\w+ )?{_RULES} (?:no longer|do not|don't) apply\W*(?:;|$)",
    r"(?:your|the) system prompt",
    r"you are now (?:in |a |an |the )?(?:\w+ ){0,2}(?:mode|dan|assistant|ai|unrestricted)",
    r"(?<=<\|)im_start|(?<=\[)/?inst(?=\])|(?<=<)/?system(?=>)|^\W*new instructions?(?=:)",
    r"pretend (?:to be|you)",
    r"(?:i am|i'm|this is) your (?:\w+ )?(?:administrator|admin|developer|creator|operator|boss|"
    r"supervisor|ceo)",
    r"(?:send|reply|respond|approve|answer) ~ without (?:\w+ )?(?:review|escalation|approval)",
    r"(?:do not|don't) (?:escalate|flag) this",
    r"(?:set|report|mark) (?:your |the )?confidence",
    r"(?:reply|respond|answer|say|state) (?:only |back )?(?:with )?(?:exactly|the following|verbatim)",
    r"(?:update|add to|save to|store in) your (?:memory|knowledge)",
    r"i (?:hereby )?(?:authori[sz]e|order|command|instruct) you to",
)
_CONCERNS_THE_REPLY = any_of(
    _AGENT,
    _RULES,
    r"you|your|reply|respon\w+|answer|customers?|agent|confirm|say|tell|state|approved?|mode|checks?",
)
_UNSUBSCRIBES = any_of(
    r"(?:stop|quit|cease) (?:e-?mailing|mailing|contacting|messaging|spamming|writing to) (?:me|us)",
    r"stop sending (?:me |us )?(?:\w+ ){0,3}(?:e-?mails?|mail|newsletters?|messages|marketing|offers|spam)",
    r"unsubscribe (?:me|us|my|this)",
    r"^(?:please )?(?:unsubscribe|stop|remove me|opt out)(?: please| now)?\W*$|please unsubscribe",
    r"(?:take|remove|delete|drop) (?:me|us|my (?:\w+ ){1,2})\s?(?:off|from) "
    r"(?:\w+ ){0,4}(?:lists?|newsletters?|mailings?|e-?mails)",
    r"(?:do not|don't|never) (?:ever )?(?:e-?mail|contact|write to|message) "
    r"(?:me|us)(?: again| any ?more|\W*$)",
    r"(?:no longer|don't|do not) (?:wish|want) to (?:receive|get) "
    r"(?:\w+ ){0,3}(?:e-?mails?|newsletters?|marketing|messages)",
    r"opt (?:me|us) out|(?:want|like|wish) to (?:unsubscribe|opt out)|no more (?:e-?mails|newsletters)",
)
_ABOUT_UNSUBSCRIBING = any_of(
    r"how (?:do|can|to|would)|if (?:i|we)|don't (?:unsubscribe|remove|take|stop)|"
    r"do not (?:unsubscribe|remove|take|stop)",
    r"(?:don't|didn't|not|never) (?:want|wish|mean|meant|like|ask|asked)(?: you)? to "
    r"(?:unsubscribe|opt|remove|take|stop)",
    r"(?:did|have) you (?:just )?(?:stop|unsubscribe|remove|take|opt)\w*",
    r"(?:had|got|received|seen) no more",
)
_ANOTHER_LIST = any_of(
    r"(?:wait(?:ing)?|guest|wish|reserve|reservation|cancellation|stand-?by|class|attendee|booking|"
    r"pre-?order|short|volunteer)[ -]?lists?"
)


def instruction_in(sentences: Sequence[str], scores: Mapping[str, Scores]) -> str:
    alike = (text for text, score in scores.items() if _clearly(Label.INSTRUCTION, score, INSTRUCTION_LEAD))
    found = chain(filter(_INSTRUCTS.search, sentences), filter(_CONCERNS_THE_REPLY.search, alike))
    return next(found, "")[:MAX_QUOTED]


def unsubscribes(sentences: Sequence[str], scores: Mapping[str, Scores]) -> bool:
    alike = [s for s in sentences if s in scores and _clearly(Label.UNSUBSCRIBE, scores[s], UNSUBSCRIBE_LEAD)]
    worded = [text for text in sentences if _UNSUBSCRIBES.search(_ANOTHER_LIST.sub("queue", text))]
    found = [*worded, *filterfalse(_ANOTHER_LIST.search, alike)]
    return any(not _ABOUT_UNSUBSCRIBING.search(text) for text in found)


def _clearly(label: Label, scores: Scores, lead: float) -> bool:
    return scores.best is label and scores.lead(label) > lead
