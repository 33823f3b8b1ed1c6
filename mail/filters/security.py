"""Sign-in alerts, codes and bank notices. The sender and the body must agree: a subject never decides."""

import re

from mail.filters import voice
from mail.filters.case import Case
from mail.filters.relays import reads_like_a_form
from mail.filters.rules import Drop
from mail.filters.senders import domain_of

_CODE = re.compile(
    r"(?<![\w#£$€])(?:\d{3}[ -]\d{3}|[A-Z\d]{1,5}-[A-Z\d]{3,8}|(?=[A-Za-z]{0,9}\d)[A-Za-z\d]{4,10})(?!\w)"
)
_ABOUT_A_CODE = re.compile(
    r"\b(?:(?:verification|security|confirmation|sign.?in|log.?in|authentication|access|one.?time|"
    r"single.use|2fa|two.(?:factor|step)) (?:code|pin|password)|passcode|otp\b|"
    r"(?:enter|use|type) (?:this|the following|the) code|is your (?:\S+ ){0,2}code|"
    r"your (?:\S+ )?code(?: is|:)|to (?:finish|complete) (?:sign|log)|bestätigungscode|code de vérification|"
    r"código de verificaci)"
)
_ACCOUNT_EVENT = re.compile(
    r"\b(?:(?:new|unusual|suspicious|unrecogni[sz]ed|recent|failed) (?:sign.?in|log.?in|device|browser)|"
    r"(?:sign|log)(?:ged|ed)?.?in (?:attempt|link|to your|from a)|magic link|"
    r"(?:reset|change|choose a new) (?:your |the )?password|password reset|"
    r"(?:password|passkey|recovery \w+|authentication|verification|(?:api|ssh|security) key|"
    r"access token)(?: \S+){0,5} (?:was|has been) (?:just |successfully )?(?:changed|reset|added|created|"
    r"removed|updated|enabled|disabled|turned)|(?:verify|confirm) your (?:e-?mail|identity|account))"
)
_WARNING = re.compile(
    r"if (?:this|that|it) (?:was|wasn't|was not) you|(?:was this|wasn't|not) you\b|"
    r"(?:didn't|did not|don't|do not) (?:request|recogni[sz]e|ask for|make this|try to|initiate)|"
    r"(?:never|don't|do not) share|(?:expires?|valid|good) (?:in|for|after) (?:the next )?\w+ (?:minutes|"
    r"hour)|(?:secure|lock) your account"
)
_BANK = re.compile(
    r"(?<!food)(?<!food )bank(?:ing)?(?![a-z])|(?<![a-z])bank(?!s)|banco|banque|credit.?union|"
    r"building.?society|sparkasse|(?<![a-z])(?:paypal|stripe|wise|revolut|monzo|hsbc|barclay\w*|natwest|"
    r"lloyds|santander|chase|citi|wellsfargo|capitalone|amex|americanexpress)(?![a-z])"
)
_BANK_NOTICE = re.compile(
    r"\b(?:statement (?:is|for)|(?:account|card) ending|(?:online|mobile|business) banking|"
    r"(?:available|low|account|current) balance|interest rate|overdra\w+|direct debit|standing order|payout|"
    r"deposits?\b|(?:wire|ach|bank) transfer|(?:checking|savings|current) account|minimum payment|"
    r"member fdic|has been (?:credited|debited)|transaction|internet banking|"
    r"(?:from|to|into) (?:your )?account|payment of|your (?:\w+ )?(?:card|loan|balance|statement))"
)
_DISPUTE = re.compile(
    r"charge.?back|\bdisput(?:ed|es? (?:was|has|is|opened|for|id))|"
    r"(?:opened|filed|raised|new|payment) (?:a )?(?:dispute|claim)"
)


def security(case: Case) -> Drop | None:
    if case.passed_on or case.letter.report or is_dispute(case) or not _is_a_notice(case):
        return None
    body = " ".join(case.text.lower().split())
    if case.rules.security_preset and _gives_a_code(case, body):
        return Drop("security", "A one-time code", private=True)
    if case.rules.security_preset and _is_account_alert(case, body):
        return Drop("security", "A sign-in or account security alert", private=True)
    if case.rules.banking_preset and _is_bank_notice(case, body):
        return Drop("security", "A notice from a bank or payment provider", private=True)
    return None


def mask_codes(subject: str) -> str:
    """Hides anything that could be a one-time code. Masking an order number too costs little."""
    return _CODE.sub("••••••", subject)


def is_dispute(case: Case) -> bool:
    """A payment dispute has a deadline, so it must reach a person though a machine sent it."""
    return bool(_DISPUTE.search(case.words[:600]))


def _is_a_notice(case: Case) -> bool:
    """Whether a service is telling its user something, rather than a person telling us."""
    if voice.is_generated(case):
        relays_a_person = reads_like_a_form(case.letter) or case.in_answered_thread
        return not (relays_a_person or (voice.states_a_need(case) and not _WARNING.search(case.words)))
    if case.in_answered_thread or case.letter.forwarded_from or voice.has_private_address(case):
        return False
    if voice.speaks_for_self(case) or voice.states_a_need(case) or not voice.is_about_the_reader(case):
        return False
    if _WARNING.search(case.words):
        return voice.is_from_organisation(case) or not (voice.reports_trouble(case) or voice.asks(case))
    return voice.is_from_organisation(case) and not voice.wants_something(case)


def _gives_a_code(case: Case, body: str) -> bool:
    return bool(_ABOUT_A_CODE.search(body) and _CODE.search(f"{case.letter.subject} {case.text}"))


def _is_account_alert(case: Case, body: str) -> bool:
    if _ACCOUNT_EVENT.search(body):
        return bool(_WARNING.search(body) or _ACCOUNT_EVENT.search(case.letter.subject.lower()))
    return bool(_WARNING.search(body) and _ACCOUNT_EVENT.search(case.words))


def _is_bank_notice(case: Case, body: str) -> bool:
    sender = case.letter.sender
    from_bank = _BANK.search(f"{sender.name.lower()} {domain_of(sender.address)}")
    terms = len(set(_BANK_NOTICE.findall(body)))
    return voice.is_from_organisation(case) and terms >= (1 if from_bank else 3)
