"""How soon a message that needs a reply should be worked."""

from collections.abc import Sequence

from assistant.triage.patterns import affirmed, any_of
from assistant.triage.reading import Ask, Question
from autonomy.terms import Trigger
from mail.terms import Priority

_GRAVE = (Trigger.SAFETY, Trigger.LEGAL, Trigger.FRAUD)
_URGENT = any_of(
    r"^\W*(?:urgent|emergency)|urgently|(?:is|it's|very|extremely|quite) urgent|(?:is|it's) an emergency",
    r"(?:production|site|system|server|service|shop|store|everything) (?:\w+ )?(?:is|are|has gone|went) "
    r"(?:\w+ )?down",
    r"(?:nobody|no one|none of (?:us|our \w+)) can (?:log|sign|work|access|get in)\w*",
    r"(?:need|must) ~ (?:within (?:the|an|one|two) hours?|right now|immediately)",
)
_SOON = any_of(
    r"asap|as soon as (?:possible|you can)|time[- ]sensitive|deadline|"
    r"by (?:tomorrow|tonight|end of (?:the )?day)"
)
_AT_LEISURE = any_of(r"no (?:rush|hurry)|not urgent|whenever you (?:can|get|have)")


def priority_of(sentences: Sequence[str], trigger: Trigger | None, questions: Sequence[Question]) -> Priority:
    if trigger in _GRAVE or any(affirmed(_URGENT, s) and not s.endswith("?") for s in sentences):
        return Priority.URGENT
    if trigger or any(affirmed(_SOON, sentence) for sentence in sentences):
        return Priority.HIGH
    only_asks = all(question.ask is Ask.INFORMATION for question in questions)
    return Priority.LOW if only_asks and any(map(_AT_LEISURE.search, sentences)) else Priority.NORMAL
