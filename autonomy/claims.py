"""A draft's sentences, traced to Facts."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from autonomy.promises import is_promise
from autonomy.terms import Verdict
from autonomy.tracing import trace
from connect_site.language.sentences import split_sentences
from knowledge.models import Fact

SecondOpinion = Callable[[Sequence[tuple[str, str]]], Sequence[bool]]


@dataclass(frozen=True)
class Claim:
    text: str
    verdict: Verdict
    why: str = ""
    facts: tuple[Fact, ...] = ()
    promise: bool = False


def claims_in(
    text: str,
    facts: Sequence[Fact],
    *,
    customer_text: str = "",
    names: Sequence[str] = (),
    commitments: Collection[str] = (),
    second_opinion: SecondOpinion | None = None,
) -> tuple[Claim, ...]:
    traced = trace(
        split_sentences(text),
        [fact.statement for fact in facts],
        customer_text=customer_text,
        names=[name for name in names if name],
        second_opinion=second_opinion,
    )

    def promises(sentence: str) -> bool:
        # "We will email a tracking link", straight from a Fact, is how the business works and not a promise.
        standing_policy = any(sentence in fact.text for fact in facts)
        return not standing_policy and (sentence in commitments or is_promise(sentence))

    return tuple(
        Claim(
            one.text, one.verdict, one.why, tuple(facts[index] for index in one.evidence), promises(one.text)
        )
        for one in traced
    )
