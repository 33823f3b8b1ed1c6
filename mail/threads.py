"""Which thread a mail belongs to."""

import re
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from mail.models import Mailbox, Message, Thread
from mail.reading import Letter
from mail.terms import Stage

SAME_SUBJECT_WINDOW = timedelta(days=7)
_PREFIXES = re.compile(r"^(?:(?:re|aw|sv|antw|res|fwd?|wg)(?:\[\d+\])?\s?:\s*)+", re.I)


def find_thread(mailbox: Mailbox, customer: str, letter: Letter) -> Thread | None:
    """Only the customer's own threads count, so citing a stranger's Message-ID reveals nothing."""
    theirs = Message.objects.filter(mailbox=mailbox, thread__contact__address=customer)
    theirs = theirs.select_related("thread").only("thread").order_by("-received_at")
    ids = [one for one in (*letter.references, letter.message_id) if one]
    if related := theirs.filter(Q(message_id__in=ids) | Q(references__overlap=ids)).first():
        return related.thread
    # Some mail programs send no References, and customers send an afterthought under the same subject.
    subject = bare_subject(letter.subject)
    if not subject or not customer:
        return None
    recent = theirs.filter(
        thread__subject__iexact=subject, received_at__gte=timezone.now() - SAME_SUBJECT_WINDOW
    )
    if subject == letter.subject.strip():
        recent = recent.filter(thread__stage=Stage.OPEN)
    related = recent.first()
    return related.thread if related else None


def bare_subject(subject: str) -> str:
    return _PREFIXES.sub("", subject.strip()).strip()


def lock(thread: Thread) -> Thread:
    """The thread as it is now, which no other transaction can change until this one ends."""
    locking = Thread.objects.select_for_update(no_key=True, of=["self"])
    return locking.select_related("workspace", "mailbox", "contact").get(pk=thread.pk)
