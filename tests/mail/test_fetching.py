from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError

from autonomy.models import Draft, Notice
from connect_site.errors import Refused
from mail import history, imap, inbound
from mail.fetching import folders, rounds, urgent
from mail.models import Cursor, Exclusion, Intake, Mailbox, Message, RawMail, Thread
from mail.restoring import restore
from mail.terms import State
from tests.support.desk import QUESTION, fresh
from tests.support.fetching import fetch, fetch_all
from tests.support.mailroom import CUSTOMER, SUPPORT, eml
from tests.support.running import free_port

pytestmark = pytest.mark.parametrize("mailroom", ["pymap", "dovecot"], indirect=True)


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


def test_urgent_mail_is_taken_out_of_a_backlog_with_its_senders_other_mail(desk, mailroom, monkeypatch):
    monkeypatch.setattr(rounds, "BATCH", 2)
    for number in range(4):
        mailroom.deliver(eml(QUESTION, f"Plain {number}", f"c{number}@post.example"))
    mailroom.deliver(eml("I ordered a kayak.", "Earlier"))
    mailroom.deliver(eml("Do you have a book on the insurgents of 1798?", "Lookalike", "d@post.example"))
    mailroom.deliver(eml("It has a hole. Please call me immediately.", "Leak"))
    fetch()
    assert subjects() == ["Earlier", "Leak", "Plain 0", "Plain 1"]
    while fetch():
        pass
    assert subjects()[4:] == ["Plain 2", "Plain 3", "Lookalike"]


def test_a_word_in_many_footers_does_not_hide_an_urgent_subject(desk, mailroom, monkeypatch):
    monkeypatch.setattr(rounds, "BATCH", 1)
    monkeypatch.setattr(urgent, "MOST_AT_ONCE", 1)
    for number, subject in enumerate(["First", "Second", "Urgent", "Later", "Last"]):
        mailroom.deliver(
            eml("If this is not for you, tell us immediately.", subject, f"c{number}@post.example")
        )
    fetch()
    assert "Urgent" in subjects()
    assert "Second" not in subjects()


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
    Mailbox.objects.update(folder="Support")
    old, one, two = (eml(QUESTION, subject, f"{subject}@post.example") for subject in ("Old", "One", "Two"))
    with mailroom.client() as client:
        client.create_folder("Support")
        client.append("Support", one)
        fetch()
        desk.run()
        before = Cursor.objects.get(folder="Support").uid_validity
        client.delete_folder("Support")
        while client.create_folder("Support") and client.folder_status("Support")[b"UIDVALIDITY"] == before:
            client.delete_folder("Support")
        for raw, age in ((two, 0), (old, 1), (one, 0)):  # A move to a new server need not keep the order.
            client.append("Support", raw, msg_time=timezone.now() - timedelta(hours=age))
    fetch()
    desk.run()
    assert subjects() == ["One", "Two"]
    assert [mail["Subject"] for mail in desk.sent] == ["Re: One", "Re: Two"]


def test_a_spent_allowance_stops_the_cursor_and_the_next_day_works_each_mail_once(
    desk, mailroom, monkeypatch
):
    Intake.objects.create(workspace=desk.workspace, daily_allowance=2)
    for subject in ("One", "Two", "Three"):
        mailroom.deliver(eml(QUESTION, subject, f"{subject}@post.example"))
    fetch_all(desk)
    stood_at = Cursor.objects.get(folder="INBOX").last_uid
    fetch_all(desk)
    assert (Cursor.objects.get(folder="INBOX").last_uid, Mailbox.objects.get().backlog) == (stood_at, 1)
    assert subjects() == ["One", "Two"]
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    fetch()
    desk.run_later()
    assert [mail["Subject"] for mail in desk.sent] == ["Re: One", "Re: Two", "Re: Three"]


def test_all_is_fetched_after_three_days_away_and_the_stale_is_held(desk, mailroom):
    Mailbox.objects.update(reads_from=timezone.now() - timedelta(days=9))
    fetch()
    for hours in (80, 40, 1):
        raw = eml(QUESTION, str(hours), f"c{hours}@post.example")
        mailroom.deliver(raw, timezone.now() - timedelta(hours=hours))
    fetch_all(desk)
    codes = dict(Message.objects.filter(ours=False).values_list("subject", "code"))
    assert (codes, len(desk.sent)) == ({"80": "too_old", "40": "", "1": ""}, 2)


def test_a_mail_that_kills_the_reader_three_times_is_listed_and_passed(desk, mailroom, monkeypatch):
    def read(raw, read_letter=inbound.read_letter):
        if b"poison" in raw:
            raise SystemExit
        return read_letter(raw)

    monkeypatch.setattr(inbound, "read_letter", read)
    mailroom.deliver(eml("poison", "Bad"))
    mailroom.deliver(eml(QUESTION, "Good"))
    for _ in range(3):
        with pytest.raises(SystemExit):
            fetch()
    fetch()
    bad = Message.objects.get(subject="Bad")
    assert (bad.state, bad.sender) == (State.FAILED, CUSTOMER)
    assert "cut short 3 times" in bad.reason
    assert subjects() == ["Bad", "Good"]


def test_a_mail_that_the_server_will_not_hand_over_does_not_block_the_rest(desk, mailroom, monkeypatch):
    mailroom.deliver(eml("corrupt", "Bad"))
    mailroom.deliver(eml(QUESTION, "Good"))
    real = folders.part_of
    monkeypatch.setattr(folders, "part_of", lambda *args: None if b"corrupt" in real(*args) else real(*args))
    for _ in range(folders.MOST_DOWNLOADS):
        with pytest.raises(imap.MailboxError, match="did not hand it over"):
            fetch()
    fetch()
    assert "failed 10 times" in Message.objects.get(subject="Bad").reason
    assert subjects() == ["Bad", "Good"]


def test_history_is_imported_with_no_draft_reply_notice_or_model_call(desk, mailroom, model):
    def ago(days):
        return timezone.now() - timedelta(days)

    with mailroom.client() as client:
        client.create_folder("Sent")
    mailroom.deliver(eml(QUESTION, "Ancient"), ago(400))
    mailroom.deliver(eml(QUESTION, "Paddles", message_id="<q@post.example>"), ago(20))
    answer = eml("Two years.", "Re: Paddles", SUPPORT, To=CUSTOMER, In_Reply_To="<q@post.example>")
    mailroom.deliver(answer, ago(19), "Sent")
    fetch_all(desk)
    assert not Message.objects.exists()
    for _ in range(2):
        history.import_since(fresh(desk.mailbox), ago(30).date())
        fetch_all(desk)
    thread = Thread.objects.get()
    assert (thread.state, thread.stage, thread.automation) == ("imported", "resolved", "on")
    assert list(thread.messages.order_by("received_at").values_list("ours", "state")) == [
        (False, "imported"),
        (True, "imported"),
    ]
    assert (desk.sent, model.requests, Draft.objects.count(), Notice.objects.count()) == ([], [], 0, 0)
    assert fresh(desk.mailbox).history_from is None


def test_an_oversized_mail_is_listed_with_its_cause_and_the_next_is_fetched(desk, mailroom, monkeypatch):
    monkeypatch.setattr(folders, "MAX_BYTES", 2**20)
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

    with pytest.raises(Refused, match="no longer in the mailbox"):
        restore(Message(mailbox=desk.mailbox, uid=dropped.uid, uid_validity=dropped.uid_validity, sender="x"))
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


@pytest.mark.parametrize("asked", ["RFC822.SIZE", "BODY.PEEK"])
def test_a_mail_at_which_the_server_always_hangs_up_is_listed_and_passed(desk, mailroom, monkeypatch, asked):
    def hang_up(client, uids, parts, real=IMAPClient.fetch):
        if uids == [bad] and parts[0].startswith(asked):
            raise IMAPClientAbortError("FETCH failed: Internal error occurred")
        return real(client, uids, parts)

    mailroom.deliver(eml("corrupt", "Bad"))
    mailroom.deliver(eml(QUESTION, "Good"))
    with mailroom.client() as client:
        client.select_folder("INBOX", readonly=True)
        bad = min(client.search("ALL"))
    monkeypatch.setattr(IMAPClient, "fetch", hang_up)
    for _ in range(2 * folders.MOST_DOWNLOADS):
        with suppress(imap.MailboxError):
            fetch()
    states = Message.objects.order_by("created_at").values_list("state", flat=True)
    assert (list(states), subjects()[1:]) == ([State.FAILED, State.WAITING], ["Good"])


def test_a_reply_that_cannot_be_filed_does_not_keep_mail_out(desk, mailroom, monkeypatch):
    def time_out(*args):
        raise TimeoutError

    desk.mail(subject="One")
    mailroom.deliver(eml(QUESTION, "Two"))
    monkeypatch.setattr(IMAPClient, "append", time_out)
    for _ in range(10):
        with suppress(imap.MailboxError):
            fetch()
    assert subjects() == ["One", "Two"]


def test_a_date_that_the_server_garbles_keeps_no_mail_out(desk, mailroom, monkeypatch):
    mailroom.deliver(eml(QUESTION, "One"))
    monkeypatch.setattr("imapclient.response_parser._convert_INTERNALDATE", lambda *args: None)
    fetch()
    assert subjects() == ["One"]
