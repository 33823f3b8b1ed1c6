"""A draft's sentences, traced to Facts and to what lookups found."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autonomy.promises import is_promise
from autonomy.terms import Verdict
from autonomy.tracing import SecondOpinion, Traced, trace
from connect_site.language.sentences import split_sentences
from knowledge.lookups.details import Detail
from knowledge.models import Fact


@dataclass(frozen=True)
class Claim:
    text: str
    verdict: Verdict
    why: str = ""
    facts: tuple[Fact, ...] = ()
    promise: bool = False
    details: tuple[Detail, ...] = ()


def claims_in(
    text: str,
    facts: Sequence[Fact],
    *,
    details: Sequence[Detail] = (),
    customer_text: str = "",
    names: Sequence[str] = (),
    commitments: Collection[str] = (),
    second_opinion: SecondOpinion | None = None,
) -> tuple[Claim, ...]:
    evidence: list[tuple[Fact | Detail, str]] = [(fact, fact.statement) for fact in facts]
    evidence += [(detail, words) for detail in details for words in detail.wordings]
    # An opening tells no field, so it is evidence for a detail that no question asks for.
    evidence += {one.opening: (Detail(one.record, "", ""), one.opening) for one in details}.values()
    traced = trace(
        split_sentences(text),
        [words for _, words in evidence],
        customer_text=customer_text,
        names=[name for name in names if name],
        second_opinion=second_opinion,
    )

    def promises(sentence: str) -> bool:
        # "We will email a tracking link", straight from a Fact, is how the business works and not a promise.
        standing_policy = any(sentence in fact.text for fact in facts)
        return not standing_policy and (sentence in commitments or is_promise(sentence))

    def claim(one: Traced) -> Claim:
        cited = dict.fromkeys(evidence[index][0] for index in one.evidence)
        its_facts = tuple(each for each in cited if isinstance(each, Fact))
        its_details = tuple(each for each in cited if isinstance(each, Detail))
        if its_details:  # Tracing names the fewest statements that will do.
            stated = (each for each in details if each.is_stated_in(one.text))
            its_details = tuple(dict.fromkeys([*its_details, *stated]))
        return Claim(one.text, one.verdict, one.why, its_facts, promises(one.text), its_details)

    return tuple(map(claim, traced))
