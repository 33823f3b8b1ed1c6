"""Finds the reason, if any, why a person must take this mail."""

import math
import re
from collections.abc import Mapping, Sequence

import snowballstemmer

from assistant.triage.classifier import Label, Scores
from assistant.triage.patterns import affirmed
from assistant.triage.trigger_rules import RULES
from autonomy.terms import Trigger
from connect_site.ai import encoders

# The classifier names suspects, and the entailment model, which errs differently, has a say on each.
SUSPECT = -0.12
MAX_SUSPECTS = 6
ENTAILMENT_WEIGHT = 0.035
ENOUGH = 0.2
ENOUGH_OF_SEVERAL = 0.07  # Coldness and sarcasm are faint in each sentence, and run through several.
SHOUTING_WEIGHT = 0.1
MIN_WORDS = 3  # A shorter text names a topic, and says nothing of it.
MAX_QUOTED = 300

# Each claim has the log-odds that lie between those of the trigger's examples and of their look-alikes.
_CLAIMS = {
    Trigger.SAFETY: [("Something dangerous happened.", 4.5)],
    Trigger.LEGAL: [("This is a legal dispute.", 2.5)],
    Trigger.FRAUD: [("Something was done without permission.", 1.5)],
    Trigger.BEREAVEMENT: [("A person has died.", 4.0)],
    Trigger.PRIVACY: [("This is about my personal data.", 1.5)],
    Trigger.PERSON: [("I want to talk to a person.", 3.0)],
    Trigger.NEGATIVE: [("You have done something wrong.", 0.8), ("I am unhappy with you.", -0.5)],
}
_CALM = [label for label in Label if label not in {Label(trigger) for trigger in _CLAIMS}]
# "What if my card is stolen?" is a policy question, but "if not, I will sue" is still a threat.
_EVENTS = (Trigger.SAFETY, Trigger.FRAUD, Trigger.BEREAVEMENT)
_SHOUTING = re.compile(r"[!?]{2}|\b[A-Z]{4,20}[!.]|\b(?:NOT|STILL|AGAIN|NOW|NEVER|NOBODY)\b")


def trigger_in(
    sentences: Sequence[str], scores: Mapping[str, Scores], topics: Sequence[str]
) -> tuple[Trigger, str] | None:
    """The gravest trigger, and the words that set it off."""
    found = _by_meaning(scores) | _by_wording(sentences)
    for trigger, _ in RULES:
        if trigger in found:
            return trigger, found[trigger][:MAX_QUOTED]
    return _by_topic(sentences, topics)


def _by_wording(sentences: Sequence[str]) -> dict[Trigger, str]:
    return {
        trigger: sentence
        for sentence in reversed(sentences)
        for trigger, rule in RULES
        if affirmed(rule, sentence, as_fact=trigger in _EVENTS)
    }


def _by_meaning(scores: Mapping[str, Scores]) -> dict[Trigger, str]:
    suspects = [_suspect(text, score) for text, score in scores.items() if len(text.split()) >= MIN_WORDS]
    weighed = sorted(
        (lead + _entailed(text, trigger), trigger, text)
        for lead, trigger, text in sorted(suspects, reverse=True)[:MAX_SUSPECTS]
        if lead > SUSPECT
    )
    found = {trigger: text for weight, trigger, text in weighed if weight > ENOUGH}
    faint = [(trigger, text) for weight, trigger, text in weighed if weight > ENOUGH_OF_SEVERAL]
    return found or dict(faint[-1:] if len(faint) > 1 else [])


def _suspect(text: str, scores: Scores) -> tuple[float, Trigger, str]:
    trigger = max(_CLAIMS, key=lambda trigger: scores[Label(trigger)])
    lead = scores[Label(trigger)] - max(scores[label] for label in _CALM)
    if trigger is Trigger.NEGATIVE and _SHOUTING.search(text):
        lead += SHOUTING_WEIGHT
    return lead, trigger, text


def _entailed(text: str, trigger: Trigger) -> float:
    claims = _CLAIMS[trigger]
    verdicts = encoders.entail([(text[:MAX_QUOTED], claim) for claim, _ in claims])
    odds = [math.log(verdict.entails / verdict.contradicts) for verdict in verdicts]
    return ENTAILMENT_WEIGHT * (sum(odds) - sum(middle for _, middle in claims)) / len(claims)


def _by_topic(sentences: Sequence[str], topics: Sequence[str]) -> tuple[Trigger, str] | None:
    wanted = [stems for topic in topics if (stems := _stems(topic)).strip()]
    for sentence in sentences if wanted else ():
        stems = _stems(sentence)
        if any(topic in stems for topic in wanted):
            return Trigger.TOPIC, sentence[:MAX_QUOTED]
    return None


def _stems(text: str) -> str:
    words = [word[:40] for word in re.findall(r"\w+", text.casefold())]
    return f" {' '.join(snowballstemmer.stemmer('english').stemWords(words))} "
