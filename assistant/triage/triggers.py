"""Finds the reason, if any, why a person must take this mail."""

import re
from collections.abc import Mapping, Sequence

import snowballstemmer

from assistant.triage.classifier import Label, Scores
from assistant.triage.patterns import affirmed
from assistant.triage.trigger_rules import RULES
from autonomy.terms import Trigger

# How far the classifier must put a trigger ahead of the harmless readings.
LEAD = 0.2
LEAD_OF_SEVERAL = 0.05  # Coldness and sarcasm are faint in each sentence, and run through several.
MIN_WORDS = 3  # A shorter text names a topic, and says nothing of it.
MAX_QUOTED = 300

# "What if my card is stolen?" is a policy question, but "if not, I will sue" is still a threat.
_EVENTS = (Trigger.SAFETY, Trigger.FRAUD, Trigger.BEREAVEMENT)
_SHOUTING = re.compile(r"[!?]{2}|\b[A-Z]{4,}!")


def trigger_in(
    sentences: Sequence[str], scores: Mapping[str, Scores], topics: Sequence[str]
) -> tuple[Trigger, str] | None:
    """The gravest trigger, and the words that set it off."""
    found = _by_likeness(scores) | _by_wording(sentences)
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


def _by_likeness(scores: Mapping[str, Scores]) -> dict[Trigger, str]:
    leads: dict[Trigger, list[tuple[float, str]]] = {trigger: [] for trigger, _ in RULES}
    for text, score in scores.items():
        trigger = max(leads, key=lambda trigger: score[Label(trigger)])
        # A request to cancel is a little like anger, and much more like a request.
        lead = score[Label(trigger)] - max(score[label] for label in Label if label not in _TRIGGER_LABELS)
        if trigger is Trigger.NEGATIVE and _SHOUTING.search(text):
            lead += LEAD / 2
        if lead > LEAD_OF_SEVERAL and len(text.split()) >= MIN_WORDS:
            leads[trigger].append((lead, text))
    return {
        trigger: max(hits)[1]
        for trigger, hits in leads.items()
        if len(hits) > 1 or (hits and hits[0][0] > LEAD)
    }


_TRIGGER_LABELS = frozenset(Label(trigger) for trigger, _ in RULES)


def _by_topic(sentences: Sequence[str], topics: Sequence[str]) -> tuple[Trigger, str] | None:
    wanted = [stems for topic in topics if (stems := _stems(topic)).strip()]
    if not wanted:
        return None
    for sentence in sentences:
        stems = _stems(sentence)
        if any(topic in stems for topic in wanted):
            return Trigger.TOPIC, sentence[:MAX_QUOTED]
    return None


def _stems(text: str) -> str:
    words = [word[:40] for word in re.findall(r"\w+", text.casefold())]
    return f" {' '.join(snowballstemmer.stemmer('english').stemWords(words))} "
