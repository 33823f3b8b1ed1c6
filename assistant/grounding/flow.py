"""The second of the agent's five steps: find the Facts that answer each question."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from assistant.grounding.answers import answer_from
from assistant.grounding.articles import breaks_off
from assistant.grounding.doubts import DOUBTED, is_borrowed, is_only_on_the_page, is_only_unopposed
from assistant.grounding.findings import Finding, Grounding
from assistant.grounding.inquiries import Inquiry, inquiries
from assistant.grounding.shortlist import candidates, finalists
from assistant.grounding.signals import Rated, judged, second_look
from assistant.grounding.weights import WEIGHTS, probability, weighed
from assistant.triage.reading import Reading
from connect_site.workspaces.models import Workspace
from knowledge.models import Fact
from knowledge.search import searchable
from knowledge.vectors import unreadable
from mail.models import Mailbox

NO_HIT = 0.03
PLAUSIBLE = 0.10
MOST_HITS = 6
_SIDE_BY_SIDE = 4


def ground(
    workspace: Workspace,
    reading: Reading,
    *,
    subject: str = "",
    text: str = "",
    mailbox: Mailbox | None = None,
) -> Grounding:
    # No SQL runs in the pool: a side thread has its own connection and cannot see uncommitted rows.
    asked = [one for one in inquiries(workspace, reading.questions, subject, text, mailbox) if one.facts]
    # A Fact that search cannot find by its meaning may be the true answer, or the rival that casts doubt.
    half_blind = bool(asked) and unreadable(searchable(workspace, mailbox=mailbox)).exists()
    with ThreadPoolExecutor(_SIDE_BY_SIDE) as pool:
        ratings = list(pool.map(_rate, asked))
    found = {}
    for inquiry, (rated, match) in zip(asked, ratings, strict=True):
        best, surer = rated[0][1], [other[0][1] for other, its_match in ratings if its_match > match]
        doubted = half_blind or is_borrowed(best, surer)
        if doubted or is_only_on_the_page(inquiry, best) or is_only_unopposed(inquiry, best):
            match = min(match, DOUBTED)
        found[inquiry.question] = _finding(inquiry, rated, match)
    return Grounding(tuple(found.get(question) or Finding(question) for question in reading.questions))


def _rate(inquiry: Inquiry) -> tuple[list[Rated], float]:
    """The finalists, best first, and the best one's match."""
    few = judged(inquiry, finalists(inquiry, candidates(inquiry), WEIGHTS["shortlist"]))
    rated = [
        (weighed(one.signals, WEIGHTS["choice"]) + float(one.state @ WEIGHTS["state"]), one) for one in few
    ]
    rated.sort(key=lambda pair: -pair[0])
    return rated, probability(weighed(second_look(inquiry, rated), WEIGHTS["match"]))


def _finding(inquiry: Inquiry, rated: Sequence[Rated], match: float) -> Finding:
    if match < NO_HIT:
        return Finding(inquiry.question)
    answer: tuple[Fact, ...] = ()
    if match >= PLAUSIBLE:
        article = inquiry.article(rated[0][1].fact)
        answer = answer_from(inquiry, rated, article)
        if breaks_off(answer, article):
            match = min(match, DOUBTED)
    others = [candidate.fact for _, candidate in rated if candidate.fact not in answer]
    return Finding(inquiry.question, (*answer, *others[: max(1, MOST_HITS - len(answer))]), answer, match)
