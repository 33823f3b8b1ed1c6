import logging
import re
from collections.abc import Iterable

from mail.filters.case import Case
from mail.filters.machines import machine
from mail.filters.relays import origin
from mail.filters.relevance import irrelevant
from mail.filters.rules import Drop, Rules
from mail.filters.security import security
from mail.filters.senders import is_listed
from mail.filters.unsubscribes import is_unsubscribe
from mail.reading import Letter

logger = logging.getLogger(__name__)


def screen(letter: Letter, rules: Rules, *, in_answered_thread: bool = False) -> Drop | None:
    """Why the letter is dropped, by the first filter that objects; None lets it in."""
    case = Case(letter, rules, origin(letter, rules), in_answered_thread)
    for check in BY_SENDER_AND_SUBJECT if letter.fault or is_unsubscribe(letter) else FILTERS:
        try:
            if drop := check(case):
                return drop
        except Exception:
            logger.exception("The %s filter failed, so it passes mail %s", check.__name__, letter.identity)
    return None


def self_send(case: Case) -> Drop | None:
    if is_listed(case.letter.sender.address, case.rules.own_addresses) and not case.passed_on:
        return Drop("self_send", "Sent from one of your own mailboxes")
    return None


def privacy(case: Case) -> Drop | None:
    addresses = (case.letter.sender.address, case.origin.customer.address)
    reason = why_excluded(addresses, case.letter.subject, case.rules)
    return Drop("privacy", reason, private=True) if reason else None


def why_excluded(addresses: Iterable[str], subject: str, rules: Rules) -> str:
    """Why a manager wants such mail left alone; empty if none does."""
    for address in addresses:
        if is_listed(address, rules.excluded_addresses):
            return "The sender's address is on your exclusion list"
        if is_listed(address, rules.excluded_domains):
            return "The sender's domain is on your exclusion list"
    keyword = next((word for word in sorted(rules.excluded_keywords) if _mentions(subject, word)), "")
    return keyword and f"The subject has the excluded keyword “{keyword}”"


def _mentions(subject: str, keyword: str) -> bool:
    # Whole words, so that "tax" spares "taxi"; scripts without spaces have no such edges.
    phrase = re.escape(" ".join(keyword.casefold().split()))
    return bool(phrase and re.search(rf"(?<![a-z0-9]){phrase}s?(?![a-z0-9])", subject.casefold()))


FILTERS = (self_send, privacy, security, machine, irrelevant)
# For mail that could not be read, and for an unsubscribe, which a program sends on a person's word.
BY_SENDER_AND_SUBJECT = (self_send, privacy)
