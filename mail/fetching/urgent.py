"""Takes urgent mail out of a long backlog, ahead of its turn.

It is only a head start. The cursor still comes to each of these mails, and knows it by its identity.
"""

import logging
from contextlib import suppress

from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from mail.allowance import allowance_is_spent
from mail.fetching.folders import Folder
from mail.inbound import take_in
from mail.reading import read_letter
from mail.urgency import WORDS, sounds_urgent

logger = logging.getLogger(__name__)

MOST_AT_ONCE = 20  # By subject, and by body. Any more is a word in somebody's footer.
MOST_OF_A_SENDER = 5  # Any more is a relay that carries many customers' mail.


def take_urgent(inbox: Folder) -> None:
    if allowance_is_spent(inbox.mailbox.workspace):
        return
    try:
        if uids := inbox.unsearched():
            among = ["UID", f"{uids[0]}:{uids[-1]}"]
            found = [sorted(inbox.client.search([*among, *_any_word(part)])) for part in ("SUBJECT", "BODY")]
            for uid in dict.fromkeys(uid for some in found for uid in some[-MOST_AT_ONCE:]):
                _take_if_urgent(inbox, uid)
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        logger.warning("Mailbox %s could not be searched for urgent mail", inbox.mailbox.pk)


def _take_if_urgent(inbox: Folder, uid: int) -> None:
    sender = _urgent_sender(inbox.peek(uid)[0])
    if sender is None:
        return
    # With the rest of what they wrote, so that all of it gets one reply.
    waiting = ["UID", f"{inbox.cursor.last_uid + 1}:*"]
    theirs = inbox.client.search([*waiting, "FROM", sender]) if sender and sender.isascii() else []
    for one in sorted({uid, *(theirs if len(theirs) <= MOST_OF_A_SENDER else ())}):
        raw, arrival = inbox.peek(one)
        if raw and not allowance_is_spent(inbox.mailbox.workspace):
            take_in(inbox.mailbox, raw, arrival)


def _urgent_sender(raw: bytes | None) -> str | None:
    with suppress(Exception):  # In its turn it is stored as unreadable.
        if raw and sounds_urgent((letter := read_letter(raw)).subject, letter.text):
            return letter.sender.address
    return None


def _any_word(part: str) -> list[str]:
    return [*["OR"] * (len(WORDS) - 1), *(one for word in WORDS for one in (part, word))]
