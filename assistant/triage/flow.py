"""The first of the agent's five steps: read a message, locally and with no chat model."""

import re
from collections.abc import Sequence

from assistant.triage.instructions import INSTRUCTS, UNSUBSCRIBES
from assistant.triage.layout import lay_out, tidy
from assistant.triage.names import first_name
from assistant.triage.questions import questions_in
from assistant.triage.reading import Reading
from assistant.triage.triggers import topic_in, trigger_by_wording
from autonomy.terms import TurnKind
from connect_site.language.detection import language_of
from mail.terms import Priority


def triage(
    subject: str, text: str, *, sender_name: str = "", earlier: Sequence[str] = (), topics: Sequence[str] = ()
) -> Reading:
    subject = re.sub(r"(?i)^(?:(?:re|fwd?): ?)+", "", tidy(subject[:500]))
    layout = lay_out(text)
    everything = [subject, *layout.sentences]
    trigger, words = trigger_by_wording(everything) or topic_in(everything, topics) or (None, "")
    questions = questions_in(subject, layout.sentences or [subject], ())
    return Reading(
        kind=TurnKind.INFORMATION,
        priority=Priority.HIGH if trigger else Priority.NORMAL,
        language=language_of(text or subject),
        questions=tuple(questions),
        trigger=trigger,
        trigger_words=words,
        instruction=next(filter(INSTRUCTS.search, layout.everything), ""),
        unsubscribes=any(map(UNSUBSCRIBES.search, everything)),
        first_name=first_name(layout, sender_name),
    )
