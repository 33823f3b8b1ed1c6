"""The fifth step: puts the case to the gates. A writer's word can add a hold here, and never lift one."""

import re
from collections.abc import Iterator, Sequence

from assistant.assignment import Assignment
from assistant.grounding import Finding, Grounding
from assistant.looking_up import Looked
from assistant.outcomes import Drafted
from assistant.triage import Ask, Question, Reading
from assistant.writers.written import NO_ANSWER_YET, Written
from autonomy.claims import Claim, claims_in
from autonomy.confidence import capped
from autonomy.gates import Case, judge
from autonomy.models import Policy
from autonomy.recheck import predate_restore
from autonomy.terms import BUILT_IN, Trigger, TurnKind
from autonomy.tracing import SecondOpinion
from autonomy.tracing.own_words import is_in_own_words
from autonomy.trust import budget
from connect_site.language.detection import language_of
from knowledge.disagreements import disagreeing
from mail.contacting import why_not_contact
from memory.directives import Directives
from memory.tags import LANGUAGES

LEANS = re.compile(r"\b(?:it|its|they|them|their|this|that|these|those|one|ones)\b", re.I)
POSTED_UNSUBSCRIBE = "A form post asks for no more email - if it is theirs, add them under Do not contact"


def decide(
    job: Assignment,
    reading: Reading,
    grounding: Grounding,
    rules: Directives,
    written: Written,
    policy: Policy,
    model_failure: str,
    second_opinion: SecondOpinion | None,
    looked: Looked,
) -> Drafted:
    thread = job.thread
    claims = claims_in(
        written.text,
        written.facts,
        details=looked.details,
        customer_text=f"{job.subject}\n{job.text}",
        names=[reading.first_name, job.sender_name, thread.workspace.name],
        commitments=written.commitments,
        second_opinion=second_opinion,
    )
    # Calling a question a greeting would escape the caps, so the writer may only make the kind stricter.
    kind = written.kind if reading.kind == TurnKind.ACTION else reading.kind
    all_looked_up = looked.answers and not _first_asking(reading, Ask.INFORMATION)
    case = Case(
        text=written.text,
        claims=claims,
        confidence=capped(written.confidence, kind, 1.0 if all_looked_up else grounding.match),
        threshold=policy.threshold,
        auto_send=policy.auto_sends(thread.channel),
        unearned=budget.hold_for(policy, written.writer),
        trigger=reading.trigger or job.trigger or (Trigger.DIRECTIVE if rules.escalate else written.trigger),
        trigger_words=reading.trigger_words,
        before_restore=predate_restore(job.messages),
        lead=thread.contact.lead,
        server_warning=job.server_warning,
        instruction=reading.instruction,
        no_contact=why_not_contact(thread.workspace, [thread.contact.address], automatic=True)
        or (POSTED_UNSUBSCRIBE if reading.unsubscribes and job.only_posted else ""),
        unsubscribes=reading.unsubscribes and not job.only_posted,
        price_request=_first_asking(reading, Ask.PRICING),
        lookup_problem=looked.problem,
        personal_request=_first_asking(reading, Ask.GUARANTEE, Ask.ACTION, Ask.OWN_ORDER) or looked.left_open,
        unanswered=tuple(dict.fromkeys(_unanswered(grounding, looked, written, claims))),
        directives=rules,
        disagreements=tuple(map(str, disagreeing(fact for claim in claims for fact in claim.facts))),
        unread_attachments=tuple(name for name, text in job.attachments if text is None),
        unsettled=job.unsettled.reason if job.unsettled else "",
        forwarded_by=job.forwarded_by,
        not_our_words=_not_our_words(job, claims),
        unwritable_language=_unwritable_language(reading, rules, written),
        model_failure=model_failure,
        call_notes=job.call_notes,
        automation=thread.automation,
        stage=thread.stage,
        agent_on=thread.mailbox.agent_on,
        guided=bool(thread.guidance),
    )
    gaps = tuple(_alone(one.question) for one in grounding.findings if _is_gap(one, case, reading, written))
    return Drafted(reading, grounding, written.writer, kind, case, judge(case), gaps)


def _first_asking(reading: Reading, *asks: Ask) -> str:
    return next((question.text for question in reading.questions if question.ask in asks), "")


def _unanswered(
    grounding: Grounding, looked: Looked, written: Written, claims: Sequence[Claim]
) -> Iterator[str]:
    """A question counts as answered only if a supported sentence rests on a Fact that answers it."""
    used = {fact for claim in claims for fact in claim.facts}
    for finding in grounding.findings:
        if not (finding.answered and used & set(finding.answer)):
            yield finding.question.text
    told = {(detail.label, detail.value) for claim in claims for detail in claim.details}
    for question, asked in looked.answers.items():
        if any((detail.label, detail.value) not in told for detail in asked):
            yield question.text
    yield from written.unanswered
    if NO_ANSWER_YET in written.text and not written.unanswered:
        yield NO_ANSWER_YET


def _not_our_words(job: Assignment, claims: Sequence[Claim]) -> str:
    business, posted = job.thread.workspace.name, "\n".join(job.posts)
    for claim in claims if job.posts else ():
        evidence = [words for fact in claim.facts for words in (fact.statement, fact.text)]
        if not is_in_own_words(claim.text, evidence, business=business, posted=posted):
            return claim.text
    return ""


def _unwritable_language(reading: Reading, rules: Directives, written: Written) -> str:
    if written.writer == BUILT_IN:
        suits = reading.language == "en"
    else:
        suits = language_of(written.text) == (rules.language or reading.language)
    return "" if suits else LANGUAGES.get(reading.language, "another language")


def _alone(question: Question) -> str:
    """A gap in the customer's words, with their context only if the question leans on it."""
    words = question.bare or question.text
    return question.query if len(words.split()) < 4 or LEANS.search(words) else words


def _is_gap(finding: Finding, case: Case, reading: Reading, written: Written) -> bool:
    """Only an honest question, in the knowledge's language, that more knowledge would have settled."""
    if finding.question.ask != Ask.INFORMATION or reading.instruction or reading.language != "en":
        return False
    if reading.trigger or reading.unsubscribes:
        return False
    weak = not finding.answered or 100 * (finding.match or 0) < case.threshold
    return (weak and case.confidence < case.threshold) or finding.question.text in written.unanswered
