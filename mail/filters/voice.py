"""Signs that a person wrote a mail to us, which count against every sign of noise."""

import re

from mail.filters.case import Case
from mail.filters.senders import is_automatic, is_freemail, is_role

_FIRST_PERSON = re.compile(
    r"\b(?:i(?![./-])|my|im|ive|ich|meine?n?|je|j'ai|mon|mi|mis|tengo|meu|minha|mijn|ik)\b"
)
_NEED = re.compile(
    r"\b(?:(?:can|could|may|should|do|did|will|would|am|have) i\b|(?:can|could|do|should) we\b|"
    r"(?:can|could|would|will) (?:you|someone) (?:please|help|tell|send|check|confirm|let|explain|look|advise|quote)|"
    r"do you (?:sell|stock|ship|offer|deliver|accept|take|do|support|charge)|please (?:help|advise|refund|cancel|remove|stop)|"
    r"(?:i|we)(?:'ve| have| had)?(?: just| recently| already)? (?:ordered|bought|purchased|paid|tried|been charged)|"
    r"i(?:'ve| have)?(?: just| never| still)? (?:got|received|keep|need|can't|cannot|haven't|didn't|don't|was charged)|"
    r"(?:my|our) (?:order|parcel|package|refund|booking|purchase|invoice|delivery|card|bank|password)\b|"
    r"(?:remove|unsubscribe|take|refund|help|charged|sent|emailing) me\b)"
)


def has_bulk_headers(case: Case) -> bool:
    """A discussion list, which takes posts, adds the same headers to what a person wrote."""
    letter = case.letter
    if case.passed_on or "mailto:" in letter.header("list-post") or "mailing-list" in letter.headers:
        return False
    listed = "list-unsubscribe" in letter.headers or "list-id" in letter.headers
    return listed or letter.header("precedence").lower() in {"bulk", "list", "junk"}


def is_generated(case: Case) -> bool:
    """The headers or the address say that a program sent this."""
    submitted = case.letter.header("auto-submitted").lower()
    return has_bulk_headers(case) or submitted.startswith("auto") or is_automatic(case.letter.sender)


def is_from_organisation(case: Case) -> bool:
    return is_generated(case) or is_role(case.letter.sender)


def speaks_for_self(case: Case) -> bool:
    return bool(_FIRST_PERSON.search(case.words))


def states_a_need(case: Case) -> bool:
    return bool(_NEED.search(case.words))


def has_private_address(case: Case) -> bool:
    return is_freemail(case.letter.sender.address) and not is_automatic(case.letter.sender)
