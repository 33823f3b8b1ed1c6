"""An objection to a figure that is true under its own heading, but is told as if under the next one."""

from collections.abc import Iterator, Sequence

from autonomy.tracing.evidence import Evidence, Statement
from autonomy.tracing.exactness import rivals, states
from autonomy.tracing.wording import Wording
from connect_site.language.terms import stem


def carried_over(
    claim: Wording, passages: Sequence[int], evidence: Evidence, before: Sequence[Wording], reply: Wording
) -> str:
    """After "We deliver to Spain", the time for delivery at home is read as Spain's.

    `before` is what the customer wrote and then what the reply has said. The last of these to name either
    section settles which one is meant. A reply that gives both figures is left alone.
    """
    for figure in claim.figures if passages else ():
        holders = [each for each in evidence.statements if states(each.said, figure)]
        ours = next((each for each in holders if each.passage in passages), None)
        if not ours:
            continue
        for rival in _in_other_sections(ours, evidence):
            other = next((own for own in rival.said.figures if rivals(figure, own)), None)
            if not other or any(each.heading == rival.heading for each in holders):
                continue
            here, there = _marks(ours, evidence), _marks(rival, evidence) - ours.said.terms
            same_matter = claim.terms & rival.said.terms and rival.said.terms <= claim.terms | there
            topic = next((said.terms for said in (claim, *before[::-1]) if said.terms & (here ^ there)), None)
            if same_matter and topic and not topic & (here - there) and not states(reply, other):
                told, meant = ours.trail[-1], rival.trail[-1]
                return f"This is said of “{told}”. For “{meant}” the evidence says {other.text}"
    return ""


def _in_other_sections(ours: Statement, evidence: Evidence) -> Iterator[Statement]:
    """The statements under the headings that stand beside its own."""
    above = ours.trail[:-1]
    return (s for s in evidence.statements if above and s.trail[:-1] == above and s.trail != ours.trail)


def _marks(statement: Statement, evidence: Evidence) -> frozenset[str]:
    """What its section is about: the words of its heading, and the names under it."""
    section = (each for each in evidence.statements if each.heading == statement.heading)
    names = {stem(name.lower()) for each in section for name in each.said.names}
    return Wording(statement.trail[-1]).terms | names
