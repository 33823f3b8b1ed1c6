"""A guard against slipping back. The weights were fitted on this mail, so it measures nothing new."""

from assistant.rehearsals.throwaway import throwaway_mailbox
from tests.quality import labelled, scoring

BUSINESS = labelled.HERE / "businesses" / "toolhire"
MAILS = 36


def test_sent_replies_are_right_and_a_third_of_the_answerable_mail_gets_one(db):
    with throwaway_mailbox() as mailbox:
        labelled.learn(mailbox.workspace, BUSINESS)
        mails = labelled.mails(BUSINESS)
        tried = list(scoring.by_connect(mailbox, mails[:: len(mails) // MAILS]))
    right, sent, answerable = scoring.figures(tried, 0.8)
    assert sent - right <= 1
    assert right >= answerable / 3
    assert sum(one.right for one in tried) >= 0.8 * answerable
    assert answerable <= 0.8 * len(tried)  # Enough of them have no answer to tempt it.
