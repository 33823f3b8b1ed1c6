import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from autonomy.terms import Verdict
from autonomy.tracing.courtesy import claim_in
from autonomy.tracing.evidence import Evidence
from autonomy.tracing.restatements import restates
from autonomy.tracing.sections import carried_over
from autonomy.tracing.support import Finding, find_support
from autonomy.tracing.wording import Wording
from connect_site.language.sentences import split_sentences
from connect_site.language.terms import terms, words

logger = logging.getLogger(__name__)

SecondOpinion = Callable[[Sequence[tuple[str, str]]], Sequence[bool]]


@dataclass(frozen=True)
class Traced:
    text: str
    verdict: Verdict
    evidence: tuple[int, ...] = ()  # Indexes of the evidence that supports it, best first.
    why: str = ""  # For staff, when it is unsupported.


def trace(
    sentences: Sequence[str],
    evidence: Sequence[str],
    *,
    customer_text: str = "",
    names: Sequence[str] = (),
    second_opinion: SecondOpinion | None = None,
) -> list[Traced]:
    """One verdict for each sentence. `second_opinion` is called at most once, on (evidence, claim) pairs."""
    known = Evidence(evidence)

    def judge(sentence: str) -> Finding | None:
        claim = claim_in(sentence, names, customer_text)
        if not claim:
            return None
        if quoted := known.quoted_by(sentence) or known.quoted_by(claim):
            return Finding(claim, quoted)
        return Finding(claim) if restates(claim, customer_text) else find_support(claim, known, names)

    across = known.quoted_across(sentences)
    findings = [
        [Finding(text, across[position])]
        if position in across
        else [finding for part in split_sentences(text) if (finding := judge(part))]
        for position, text in enumerate(sentences)
    ]
    findings = list(_in_context(findings, customer_text))
    findings = list(_in_their_sections(findings, known, customer_text, " ".join(sentences)))
    confirmed = _confirmed([f for found in findings for f in found if f.unsure], second_opinion)
    return [_verdict(text, found, confirmed) for text, found in zip(sentences, findings, strict=True)]


def _in_context(findings: Sequence[Sequence[Finding]], customer_text: str) -> Iterator[list[Finding]]:
    """A claim that names no subject is read as being about the last one named, or else the customer's."""
    topic = customer_text
    for found in findings:
        read = []
        for finding in found:
            if not finding.unnamed:
                topic = finding.claim
            elif (finding.unsure or not finding.objection) and _misleads(finding, topic):
                finding = Finding(
                    finding.claim, objection=f"In the evidence this is said of “{finding.unnamed}”"
                )
            read.append(finding)
        yield read


def _in_their_sections(
    findings: Sequence[Sequence[Finding]], known: Evidence, customer_text: str, reply: str
) -> Iterator[list[Finding]]:
    before, whole = [Wording(customer_text)], Wording(reply)
    for found in findings:
        read = []
        for finding in found:
            claim = Wording(finding.claim)
            objection = carried_over(claim, finding.evidence, known, before, whole)
            read.append(Finding(finding.claim, objection=objection) if objection else finding)
            before.append(claim)
        yield read


def _misleads(finding: Finding, topic: str) -> bool:
    if not topic:  # There is nothing else to take it for, unless it is said of the whole business.
        return not {"we", "our", "you", "your"}.isdisjoint(words(finding.claim))
    return set(terms(topic)).isdisjoint(terms(finding.unnamed))


def _confirmed(unsure: Sequence[Finding], second_opinion: SecondOpinion | None) -> set[Finding]:
    if not unsure or second_opinion is None:
        return set()
    try:
        answers = second_opinion([(finding.premise, finding.claim) for finding in unsure])
        return {finding for finding, answer in zip(unsure, answers, strict=True) if answer is True}
    except Exception as error:
        logger.warning("No second opinion, so the unsure sentences stay unsupported: %r", error)
        return set()


def _verdict(text: str, findings: Sequence[Finding], confirmed: set[Finding]) -> Traced:
    if not findings:
        return Traced(text, Verdict.COURTESY)
    for finding in findings:
        if finding.objection and finding not in confirmed:
            return Traced(text, Verdict.UNSUPPORTED, why=finding.objection)
    cited = dict.fromkeys(index for finding in findings for index in finding.evidence)
    return Traced(text, Verdict.SUPPORTED, tuple(cited))
