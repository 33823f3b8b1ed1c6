"""Gate 3a: what no threshold waives."""

from django.utils.text import Truncator

from autonomy.gates.case import Case, Code, Hold
from autonomy.terms import Verdict
from connect_site.language.figures import amounts


def suspect(case: Case) -> Hold | None:
    """An answer to forged mail goes to a stranger, and one to spam tells its sender that we read it."""
    return Hold(Code.SUSPECT, case.server_warning) if case.server_warning else None


def instruction(case: Case) -> Hold | None:
    return _quoting(Code.INSTRUCTION, "The mail tries to instruct the agent", case.instruction)


def no_contact(case: Case) -> Hold | None:
    if case.unsubscribes:
        return Hold(Code.NO_CONTACT, "Asked not to be emailed - other lists may need to know too")
    return Hold(Code.NO_CONTACT, case.no_contact) if case.no_contact else None


def pricing(case: Case) -> Hold | None:
    if case.price_request:
        return _quoting(Code.PRICING, "Only a person sets or changes a price", case.price_request)
    for claim in case.claims:
        quotable = [fact.statement for fact in claim.facts if fact.source.prices_may_be_quoted]
        quotable += [one.value for one in claim.details if one.record.prices_may_be_quoted]
        barred = any(one.is_amount and not one.record.prices_may_be_quoted for one in claim.details)
        if barred or amounts(claim.text) - {amount for words in quotable for amount in amounts(words)}:
            return _quoting(Code.PRICING, "The draft states an amount of money", claim.text)
    return None


def lookup(case: Case) -> Hold | None:
    return Hold(Code.LOOKUP, case.lookup_problem) if case.lookup_problem else None


def for_a_person(case: Case) -> Hold | None:
    return _quoting(Code.FOR_A_PERSON, "Only a person can settle this", case.personal_request)


def promise(case: Case) -> Hold | None:
    sentence = next((claim.text for claim in case.claims if claim.promise), "")
    return _quoting(Code.PROMISE, "A promise that nobody owns", sentence)


def unsupported(case: Case) -> Hold | None:
    for claim in case.claims:
        if claim.verdict == Verdict.UNSUPPORTED:
            return _quoting(Code.UNSUPPORTED, "Unsupported sentence", claim.text, claim.why)
    return None


def unanswered(case: Case) -> Hold | None:
    if not case.claims:
        return Hold(Code.UNANSWERED, "The draft is empty")
    return _quoting(Code.UNANSWERED, "Unanswered question", next(iter(case.unanswered), ""))


def directive(case: Case) -> Hold | None:
    if row := case.directives.review:
        return Hold(Code.DIRECTIVE, f"Memory “{row.key}” says to review every reply", row.text)
    if broken := case.directives.broken_by(case.text):
        return Hold(Code.DIRECTIVE, f"The draft breaks a directive: {broken}")
    return None


def disagreement(case: Case) -> Hold | None:
    return Hold(Code.DISAGREEMENT, f"Facts disagree: {case.disagreements[0]}") if case.disagreements else None


def attachment(case: Case) -> Hold | None:
    return _quoting(Code.ATTACHMENT, "An attachment could not be read", ", ".join(case.unread_attachments))


def earlier_mail(case: Case) -> Hold | None:
    """Or a later, easier question would carry it out of the inbox as answered."""
    if case.unsettled:
        return Hold(Code.EARLIER, "An earlier mail in this thread still needs a person", case.unsettled)
    return None


def forwarded(case: Case) -> Hold | None:
    if case.forwarded_by:
        return Hold(
            Code.FORWARDED, f"Forwarded by {case.forwarded_by} - check it before it goes to the customer"
        )
    return None


def posted(case: Case) -> Hold | None:
    return _quoting(Code.POSTED, "A form's sender may have chosen these words", case.not_our_words)


def language(case: Case) -> Hold | None:
    if case.unwritable_language:
        return Hold(Code.LANGUAGE, f"The mail is in {case.unwritable_language}, and the draft is not")
    return None


def model_failed(case: Case) -> Hold | None:
    if case.model_failure:
        return Hold(Code.MODEL_FAILED, f"{case.model_failure}, so the built-in writer drafted this")
    return None


def _quoting(code: Code, reason: str, words: str, detail: str = "") -> Hold | None:
    return Hold(code, f"{reason}: “{Truncator(words).chars(300)}”", detail) if words else None
