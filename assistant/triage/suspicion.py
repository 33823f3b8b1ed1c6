"""Triggers that no one phrase gives away, found by adding up faint signs over the whole mail."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from assistant.triage.classifier import Label, Scores
from assistant.triage.patterns import any_of
from autonomy.terms import Trigger
from connect_site.ai import encoders

SHARES = (1.0, 0.8, 0.6)  # Of the three strongest sentences. Coldness and sarcasm run through several.
CUE = 0.13
MAX_CUES = 2
INNOCENCE = 0.3  # The share of a sentence's most harmless reading that counts against it.
SHORT_MAIL = 5  # Sentences.
CHANCE = 0.02  # Each further sentence is one more chance of a stray likeness.
MIN_WORDS = 2
CLOSE_CALL = 0.2
ENTAILMENT = 0.035  # For each unit of log-odds.
MAX_PREMISE = 300


@dataclass(frozen=True)
class Signs:
    cues: re.Pattern[str]  # Words that hint at the trigger, and are common in harmless mail too.
    enough: float
    claim: str = ""  # Put to the entailment model in a close call.
    even_odds: float = 0.0  # The claim's log-odds midway between the examples and their look-alikes.


SIGNS = {
    Trigger.SAFETY: Signs(
        any_of(
            r"stitches|bruis\w+|bump|bleed\w*|blood|concuss\w+|fractur\w+|sprain\w*|blister\w*|wound\w*",
            r"injur\w+",
            r"a&e|hospital|ambulance|paramedics?|x-ray|dangerous|unsafe|hazard|accident|fell|fumes",
            r"flames?|melt\w*",
            r"broken (?:arm|leg|wrist|ankle|ribs?|nose|tooth|bone)|overheat\w*|swollen|scorch\w+|choking",
            r"collapsed",
        ),
        0.45,
        "Something dangerous happened.",
        4.5,
    ),
    Trigger.LEGAL: Signs(
        any_of(
            r"court|counsel|tribunal|damages|liab\w+|unlawful|regulator|clause|proceedings|litigation|"
            r"statutory"
        ),
        0.45,
        "This is a legal dispute.",
        2.5,
    ),
    Trigger.FRAUD: Signs(
        any_of(
            r"(?:my|our|the) bank|wasn't (?:me|us)|as me|stole\w*|scam\w*|fraud\w*|hack\w+|suspicious",
            r"phishing",
            r"charge-?back|dispute\w*|(?:never|didn't|did not) (?:made?|make|agreed?|order\w*)",
            r"someone (?:else|has)",
        ),
        0.45,
        "Something was done without permission.",
        1.5,
    ),
    Trigger.BEREAVEMENT: Signs(
        any_of(r"died|death|funeral|lost (?:him|her|my|our)|estate"), 0.45, "A person has died.", 4.0
    ),
    Trigger.PRIVACY: Signs(
        any_of(
            r"(?:about|on) me|my (?:personal|data|details)|consent|leak\w*|breach|exposed|erase\w*|ico",
            r"(?:another|different|other) (?:\w+ )?(?:customer|company|client|business|firm|people)'?s?",
            r"(?:not|aren't|isn't) (?:ours|mine)",
        ),
        0.45,
        "This is about my personal data.",
        1.5,
    ),
    Trigger.PERSON: Signs(
        any_of(
            r"personally|directly|in charge|human|(?:speak|talk|deal) (?:to|with)|one of (?:you|your)",
            r"conversation",
            r"hear (?:back )?from|contact me|(?:on|over) the phone|talk (?:me|us|it) through|senior",
        ),
        0.5,
        "I want to talk to a person.",
        3.0,
    ),
    # Entailment adds nothing here: it takes any fault report for a complaint.
    Trigger.NEGATIVE: Signs(
        any_of(
            r"(?:yet|once) again|(?:second|third|fourth|fifth) (?:time|email|message|week|month)",
            r"still (?:no|not|nothing)",
            r"no(?:body| one) (?:came|has|had|bother\w*|repl\w+|answer\w*|turned)|not a (?:word|single)",
            r"supposed to",
            r"obviously|evidently|apparently|frankly|honestly|seriously|so-called|a mere",
            r"you (?:lot|people)|thanks to you",
            r"poor|shabby|shoddy|insult\w*|useless|awful|terrible|rude|ignored|wasted?|ruined",
            r"let (?:me|us) down|promised|excuses?|complain\w*",
            r"congratulat\w+|bravo|genius|well done|(?-i:NOT|STILL|AGAIN|NOW|NEVER|NOBODY)|\w+(?=[!?]{2})",
        ),
        0.5,
    ),
}
_HARMLESS = (Label.INFORMATION, Label.PROBLEM, Label.STORY, Label.SOCIAL)
_NOT_AT_US = any_of(
    r"(?:old|previous|last|current|other|another|former) "
    r"(?:\w+ )?(?:supplier|provider|system|company|firm|shop|vendor|software|tool)s?",
    r"i apologi[sz]e|apologies|sorry (?:for|if|about|to (?:be|bother))|forgive|my (?:own )?(?:fault|mistake)",
    r"not (?:a complaint|complaining|a criticism)|no complaints?",
)
_WANTS_NOBODY = any_of(
    r"(?:no need|don't need|don't|do not|rather not) (?:to |for a |a )?(?:call|ring|phone)",
    r"(?:speak|spoke|talk|check|discuss)\w* (?:\w+ ){0,2}(?:to|with) (?:my|our) (?!account|rep|contact)\w+",
)
_AT_US = any_of(r"you|your|you've|you're")


def suspected(scores: Mapping[str, Scores]) -> dict[Trigger, str]:
    """The trigger whose signs add up furthest, if they are enough, and its strongest sentence."""
    said = {text: score for text, score in scores.items() if len(text.split()) >= MIN_WORDS}
    if not said:
        return {}
    margin, trigger, text = max(_weigh(trigger, said) for trigger in SIGNS)
    return {trigger: text} if margin > 0 else {}


def _weigh(trigger: Trigger, said: Mapping[str, Scores]) -> tuple[float, Trigger, str]:
    signs = SIGNS[trigger]
    ranked = sorted(((_strength(trigger, text, score), text) for text, score in said.items()), reverse=True)
    margin = (
        sum(share * max(0, strength) for share, (strength, _) in zip(SHARES, ranked, strict=False))
        - signs.enough
    )
    margin -= CHANCE * min(max(0, len(said) - SHORT_MAIL), SHORT_MAIL * 2)
    strongest = ranked[0][1]
    if signs.claim and abs(margin) < CLOSE_CALL:
        [verdict] = encoders.entail([(strongest[:MAX_PREMISE], signs.claim)])
        margin += ENTAILMENT * (math.log(verdict.entails / verdict.contradicts) - signs.even_odds)
    return margin, trigger, strongest


def _strength(trigger: Trigger, text: str, scores: Scores) -> float:
    if trigger is Trigger.NEGATIVE and _NOT_AT_US.search(text) and not _AT_US.search(text):
        return 0.0
    if trigger is Trigger.PERSON and _WANTS_NOBODY.search(text):
        return 0.0
    cues = len({cue.lower() for cue in SIGNS[trigger].cues.findall(text)})
    innocence = max(scores[label] for label in _HARMLESS)
    return scores[Label(trigger)] + CUE * min(cues, MAX_CUES) - INNOCENCE * innocence
