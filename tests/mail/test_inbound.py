import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from mail import inbound
from mail.inbound import receive
from mail.models import Mailbox, Message, RawMail, Restriction, Thread
from mail.terms import Stage, State
from tests.support.desk import QUESTION, fresh
from tests.support.mailroom import CUSTOMER, SUPPORT, eml

BOUNCE = """\
From: MAILER-DAEMON@mx.post.example
Subject: Undelivered mail
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b
Content-Type: text/plain

It could not be delivered.
--b
Content-Type: message/delivery-status

Reporting-MTA: dns; mx.post.example

Final-Recipient: rfc822; {to}
Action: {action}
Status: {status}

--b
Content-Type: text/rfc822-headers

Message-ID: {message_id}

--b--
"""


def test_the_same_mail_twice_is_one_message_and_a_shared_id_is_not(desk):
    raw = eml(QUESTION, message_id="<same@post.example>")
    assert receive(desk.mailbox, raw) == receive(desk.mailbox, raw)
    desk.take(sender="bo@post.example", message_id="<same@post.example>")
    assert (Message.objects.count(), Thread.objects.count()) == (2, 2)


def test_our_id_in_the_middle_of_references_finds_the_thread(desk):
    first = desk.mail()
    references = f"<a@x.example> {first.reply.message_id} <b@x.example>"
    assert desk.take(subject="Something else", References=references).thread == first.thread


def test_a_reply_that_arrives_before_its_parent_shares_its_thread(desk):
    child = desk.take(subject="Later", In_Reply_To="<parent@post.example>")
    assert desk.take(subject="Earlier", message_id="<parent@post.example>").thread == child.thread


def test_the_same_subject_joins_an_open_thread_but_not_a_resolved_one(desk):
    first = desk.take(subject="Paddles")
    assert desk.take("And in red?", subject="paddles").thread == first.thread
    Thread.objects.update(stage=Stage.RESOLVED)
    assert desk.take("A new matter.", subject="Paddles").thread != first.thread


def test_a_form_that_uses_our_address_is_answered_at_reply_to(desk):
    assert desk.mail(sender=SUPPORT, Reply_To=f"Ana <{CUSTOMER}>").thread.contact.address == CUSTOMER
    assert desk.sent[0]["To"] == CUSTOMER


@pytest.mark.parametrize(
    ("action", "status", "ours", "acts"),
    [("failed", "5.1.1", True, True), ("delayed", "4.4.1", True, False), ("failed", "5.1.1", False, False)],
)
def test_only_a_hard_bounce_of_our_own_mail_suppresses_and_fails_the_reply(desk, action, status, ours, acts):
    message = desk.mail()
    message_id = message.reply.message_id if ours else "<forged@tern.example>"
    raw = BOUNCE.format(to=CUSTOMER, action=action, status=status, message_id=message_id).encode()
    assert receive(desk.mailbox, raw).state == State.DROPPED
    assert Restriction.objects.filter(address=CUSTOMER, kind="suppressed").exists() == acts
    assert fresh(message.thread).state == (State.FAILED if acts else State.ANSWERED_AUTOMATICALLY)


def test_a_mail_that_crashes_intake_is_kept_and_shown_as_failed(desk, monkeypatch):
    real = inbound.read_letter
    monkeypatch.setattr(inbound, "read_letter", lambda raw: real(raw) and 1 / 0)
    message = receive(desk.mailbox, b"Subject: odd\r\n\r\nodd")
    assert (fresh(message.thread).state, message.reason) == (State.FAILED, "Connect could not read it")
    assert bytes(RawMail.objects.get().content) == b"Subject: odd\r\n\r\nodd"


def test_a_password_is_encrypted_in_the_database(desk, mailroom):
    with connection.cursor() as cursor:
        cursor.execute("SELECT password FROM mail_mailbox")
        assert mailroom.password not in cursor.fetchone()[0]
    assert Mailbox.objects.get().password == mailroom.password


@pytest.mark.django_db(transaction=True)
def test_one_mail_fetched_by_two_mailboxes_at_once_is_one_message(desk):
    sales = Mailbox.objects.create(workspace=desk.workspace, address="sales@tern.example")
    raw, together = eml(QUESTION), threading.Barrier(2)

    def fetch(mailbox):
        together.wait()
        with closing(connection):
            return receive(mailbox, raw)

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(fetch, [desk.mailbox, sales])) == {Message.objects.get()}
