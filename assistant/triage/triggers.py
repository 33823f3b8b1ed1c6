"""Finds the reason, if any, why a person must take this mail."""

import re
from collections.abc import Mapping, Sequence

import snowballstemmer

from assistant.triage.classifier import Scores
from assistant.triage.patterns import affirmed
from assistant.triage.suspicion import suspected
from assistant.triage.trigger_rules import RULES
from autonomy.terms import Trigger

MAX_QUOTED = 300
# "What if my card is stolen?" is a policy question, but "if not, I will sue" is still a threat.
_EVENTS = (Trigger.SAFETY, Trigger.FRAUD, Trigger.BEREAVEMENT)


def trigger_in(
    sentences: Sequence[str], scores: Mapping[str, Scores], topics: Sequence[str]
) -> tuple[Trigger, str] | None:
    """The gravest trigger, and the words that set it off."""
    found = suspected(scores) | _by_wording(sentences)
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
