"""Where something other than the question is what makes a Fact look like the answer."""

from collections.abc import Sequence

from assistant.grounding.coverage import terms_of
from assistant.grounding.inquiries import Inquiry
from assistant.grounding.shortlist import Candidate
from assistant.grounding.signals import title_of
from knowledge.derivation import HEADING_SEPARATOR

DOUBTED = 0.5  # The most that such a match can be.
UNRELATED, TAKEN_UP = 0.75, 0.25  # Shares of a question's words that the passage has nothing like.
NAMED = 0.7  # The share of a heading that the mail repeats. One or two words only name a topic.
SAID = -0.3  # Some word of the question, or a near synonym, is in the Fact and not only in its heading.
MOSTLY_MISSED = 0.6
AGREES = 0.5  # The judge's log odds.


def is_borrowed(best: Candidate, surer: Sequence[Candidate]) -> bool:
    """The answer to one question can seem to fit the next too, since they share their context."""
    return best.signals["missed_share"] >= UNRELATED and any(other.fact == best.fact for other in surer)


def is_only_on_the_page(inquiry: Inquiry, best: Candidate) -> bool:
    """Once a mail names a product, every line of its page is near. The line has to earn its place."""
    signals, told = best.signals, terms_of(inquiry.story)
    headings = [terms_of(title_of(best.fact)), *map(terms_of, best.fact.heading.split(HEADING_SEPARATOR)[1:])]
    named = [heading for heading in headings if len(heading & told) >= NAMED * (len(heading) + 1)]
    # An article that is named after the trouble asked about is another matter.
    restated = any(len(heading & terms_of(inquiry.question.text)) >= 2 for heading in named)
    if not named or (signals["task"] and restated):
        return False
    return signals["missed_share"] > TAKEN_UP or signals["said"] < SAID or signals["judge"] < AGREES


def is_only_unopposed(inquiry: Inquiry, best: Candidate) -> bool:
    """The weights reward a lead over other Sources. A lone Source has that lead whatever it says."""
    if len({fact.source_id for fact in inquiry.facts}) > 1 or best.signals["in_range"] > 0:
        return False
    return best.signals["missed_share"] >= MOSTLY_MISSED and best.signals["rerank"] < 0
