from datetime import timedelta

import pytest
from django.utils import timezone

from connect_site.errors import Refused
from mail import imap
from mail.models import Exclusion, Intake, Mailbox, Message, RawMail
from mail.restoring import restore
from mail.terms import State
from tests.support.desk import QUESTION, fresh
from tests.support.mailroom import eml
from tests.support.running import free_port


def fetch():
    mailbox = Mailbox.objects.get()
    with imap.connected(mailbox) as client:
        return imap.fetch_new(mailbox, client)


def subjects():
    return list(Message.objects.filter(ours=False).order_by("created_at").values_list("subject", flat=True))


def test_new_mail_is_fetched_once_and_left_unread(desk, mailroom):
    raw = eml(QUESTION, "One")
    mailroom.deliver(raw)
    assert [fetch(), fetch()] == [1, 0]
    assert bytes(RawMail.objects.get().content) == raw
    with mailroom.client() as client:
        client.select_folder("INBOX", readonly=True)
        assert len(client.search("UNSEEN")) == 1


def test_mail_from_before_the_mailbox_was_added_is_not_answered(desk, mailroom):
    mailroom.deliver(eml(QUESTION, "Old"), timezone.now() - timedelta(hours=1))
    mailroom.deliver(eml(QUESTION, "New"))
    fetch()
    assert subjects() == ["New"]


def test_a_mails_age_is_the_servers_and_not_its_date_header(desk, mailroom):
    fetch()
    arrived = timezone.now().replace(microsecond=0) - timedelta(days=4)
    mailroom.deliver(eml(QUESTION), arrived)
    fetch()
    assert Message.objects.get().received_at == arrived


def test_a_new_uidvalidity_loses_nothing_and_doubles_nothing(desk, mailroom):
    mailroom.deliver(eml(QUESTION, "One"))
    fetch()
    mailroom.deliver(eml(QUESTION, "Two"))
    Mailbox.objects.update(uid_validity=1, last_uid=10**6)
    fetch()
    assert subjects() == ["One", "Two"]


def test_a_spent_allowance_leaves_the_cursor_where_it_is(desk, mailroom):
    Intake.objects.create(workspace=desk.workspace, daily_allowance=2)
    for subject in ("One", "Two", "Three"):
        mailroom.deliver(eml(QUESTION, subject))
    assert [fetch(), fetch()] == [2, 0]
    Message.objects.update(created_at=timezone.now() - timedelta(days=1))
    fetch()
    assert subjects() == ["One", "Two", "Three"]


def test_an_oversized_mail_is_listed_with_its_cause_and_the_next_is_fetched(desk, mailroom, monkeypatch):
    monkeypatch.setattr(imap, "MAX_BYTES", 2**20)
    mailroom.deliver(eml("A film.", "Huge", attach=("film.mp4", "video/mp4", bytes(2**20))))
    mailroom.deliver(eml(QUESTION, "Small"))
    fetch()
    huge = Message.objects.get(subject="Huge")
    assert (huge.state, huge.reason) == (State.FAILED, "It is larger than the 1 MB that Connect reads")
    assert subjects() == ["Huge", "Small"]


def test_a_private_drop_stores_no_body_and_is_fetched_again_to_restore_it(desk, mailroom):
    Exclusion.objects.create(workspace=desk.workspace, kind="domain", value="post.example")
    mailroom.deliver(eml(QUESTION, "Code 481516"))
    fetch()
    dropped = Message.objects.get()
    assert (dropped.state, dropped.text, dropped.thread) == (State.DROPPED, "", None)
    assert "481516" not in dropped.subject
    assert not RawMail.objects.exists()

    restore(dropped)
    desk.run()
    assert (fresh(dropped).text, fresh(dropped).subject) == (QUESTION, "Code 481516")
    assert fresh(dropped).drafts.exists()
    with pytest.raises(Refused, match="already been restored"):
        restore(dropped)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"password": "wrong"}, "refused the user name or password"),
        ({"imap_port": free_port()}, "Could not connect to 127.0.0.1"),
        ({"folder": "Nowhere"}, "Reading Nowhere at 127.0.0.1"),
    ],
    ids=["password", "port", "folder"],
)
def test_a_failure_names_its_step(desk, change, words):
    Mailbox.objects.update(**change)
    with pytest.raises(imap.MailboxError, match=words):
        fetch()
