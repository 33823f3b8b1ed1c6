from collections.abc import Sequence

from knowledge.models import Fact
from knowledge.search import by_meaning, searchable
from knowledge.vectors import probes
from mail.models import Mailbox

EACH = 2


def nearest(mailbox: Mailbox, sentences: Sequence[str]) -> list[Fact]:
    """The Facts most like each sentence, by meaning alone, which is quick enough to run as somebody types."""
    scope = searchable(mailbox.workspace, mailbox=mailbox)
    rankings = (by_meaning(scope, probe).select_related("source") for probe in probes(sentences))
    return [fact for facts in rankings for fact in facts.defer("embedding", "words", "source__text")[:EACH]]
