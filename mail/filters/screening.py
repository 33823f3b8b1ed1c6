import logging
import re

from mail.filters.case import Case
from mail.filters.machines import machine
from mail.filters.relays import origin
from mail.filters.relevance import irrelevant
from mail.filters.rules import Drop, Rules
from mail.filters.security import security
from mail.filters.senders import is_listed
from mail.reading import Letter

logger = logging.getLogger(__name__)


def screen(letter: Letter, rules: Rules, *, in_answered_thread: bool = False) -> Drop | None:
    """Why the letter is dropped, by the first filter that objects; None lets it in."""
    case = Case(letter, rules, origin(letter, rules), in_answered_thread)
    for check in FILTERS_OF_UNREAD_MAIL if letter.fault else FILTERS:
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
    rules = case.rules
    for address in (case.letter.sender.address, case.origin.customer.address):
        if is_listed(address, rules.excluded_addresses):
            return Drop("privacy", "The sender's address is on your exclusion list", private=True)
        if is_listed(address, rules.excluded_domains):
            return Drop("privacy", "The sender's domain is on your exclusion list", private=True)
    for keyword in sorted(rules.excluded_keywords):
        if _mentions(case.letter.subject, keyword):
            return Drop("privacy", f"The subject has the excluded keyword “{keyword}”", private=True)
    return None


def _mentions(subject: str, keyword: str) -> bool:
    # Whole words, so that "tax" spares "taxi"; scripts without spaces have no such edges.
    phrase = re.escape(" ".join(keyword.casefold().split()))
    return bool(phrase and re.search(rf"(?<![a-z0-9]){phrase}s?(?![a-z0-9])", subject.casefold()))


FILTERS = (self_send, privacy, security, machine, irrelevant)
FILTERS_OF_UNREAD_MAIL = (self_send, privacy)
