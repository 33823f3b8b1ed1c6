"""Tells staff's mail from customers', and pairs a reply with the mail that it answers, in either order."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from django.db.models import Q

from assistant.models import Rehearsal, RehearsedMail
from mail.filters import Rules, origin
from mail.filters.machines import has_auto_reply_header
from mail.filters.screening import why_excluded
from mail.filters.senders import domain_of, is_freemail, is_listed
from mail.reading import Address, Letter
from mail.reading.markers import is_forward_subject
from mail.sent import MOST_RECIPIENTS
from mail.threads import SAME_SUBJECT_WINDOW, bare_subject

LONGEST_TEXT = 20_000  # Characters that a report keeps of one mail.


def is_ours(rehearsal: Rehearsal, letter: Letter, rules: Rules) -> bool:
    """A web form or a colleague may pass a customer's mail on from one of our addresses."""
    domains = [domain_of(address) for address in rules.own_addresses if not is_freemail(address)]
    ours = [*rules.own_addresses, *domains, *rehearsal.staff_addresses]
    if not is_listed(letter.sender.address, ours):
        return False
    source, to_us = origin(letter, rules), [is_listed(one.address, ours) for one in _recipients(letter)]
    if source.relayed:
        return bool(letter.references) and not all(to_us)
    return not (source.forwarded and any(to_us))


def keep(rehearsal: Rehearsal, letter: Letter, rules: Rules) -> None:
    """Gives a reply to the mail that it answers, now or when that turns up. A mail's first reply counts."""
    addresses = [one.address for one in _recipients(letter)]
    by_robot = has_auto_reply_header(letter) or letter.header("auto-submitted").lower().startswith("auto")
    if by_robot or not letter.text.strip() or is_forward_subject(letter.subject):
        return
    if why_excluded(addresses, letter.subject, rules):
        return
    reply = rehearsal.replies.create(
        keys=_keys(addresses, letter.references[-1:] or [_subject(letter)]),
        by_subject=not letter.references,
        sent_at=date_of(letter) or rehearsal.created_at,
        text=letter.text[:LONGEST_TEXT],
    )
    mails = rehearsal.mails.filter(keys__overlap=reply.keys).exclude(replied_at__lte=reply.sent_at)
    if reply.by_subject:
        mails = mails.filter(sent_at__range=(reply.sent_at - SAME_SUBJECT_WINDOW, reply.sent_at))
    mails.update(staff_reply=reply.text, replied_at=reply.sent_at)


def pair(mail: RehearsedMail, letter: Letter) -> None:
    """Readies an unsaved mail for its reply, and gives it the reply if that came first."""
    addresses = {mail.sender, letter.sender.address, (letter.reply_to or letter.sender).address}
    mail.keys = _keys(addresses, [letter.message_id, _subject(letter)])
    fits = Q(by_subject=False)
    if mail.sent_at:
        fits |= Q(sent_at__range=(mail.sent_at, mail.sent_at + SAME_SUBJECT_WINDOW))
    if reply := mail.rehearsal.replies.filter(fits, keys__overlap=mail.keys).order_by("sent_at").first():
        mail.staff_reply, mail.replied_at = reply.text, reply.sent_at


def date_of(letter: Letter) -> datetime | None:
    try:
        date = parsedate_to_datetime(letter.header("date"))
    except (ValueError, OverflowError):
        return None
    date = date if date.tzinfo else date.replace(tzinfo=UTC)
    return date if 1970 < date.year < 3000 else None


def _recipients(letter: Letter) -> tuple[Address, ...]:
    return (*letter.to, *letter.cc)[:MOST_RECIPIENTS]


def _subject(letter: Letter) -> str:
    subject = bare_subject(letter.subject).casefold()
    return subject and f"subject {subject}"


def _keys(addresses: Iterable[str], names: Iterable[str]) -> list[str]:
    """A customer's address with a Message-ID or a subject. Hashed, since an index takes no long value."""
    names = list(filter(None, names))
    pairs = (f"{address}\n{name}" for address in filter(None, addresses) for name in names)
    return [hashlib.sha256(one.encode()).hexdigest()[:32] for one in pairs]
