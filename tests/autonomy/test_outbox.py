from datetime import timedelta

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.models.functions import Now
from django.utils import timezone

from autonomy import copies, drafts, outbox
from autonomy.models import Copy, Decision, Draft, Outgoing
from knowledge import facts
from mail import smtp
from mail.contacting import restrict
from mail.models import Contact, Mailbox, Message, Restriction, Thread
from mail.terms import Automation, Lead, Stage, State
from tests.support.databases import connect
from tests.support.desk import ANSWER, QUESTION, Desk, fresh
from tests.support.mailroom import CUSTOMER, text_of
from tests.support.running import free_port
from tests.support.visiting import admin_url, as_user, submit


@pytest.fixture
def queued(desk):
    """A message whose automatic reply has passed the gates and has not left yet."""
    message = desk.take()
    desk.run(most=1)
    assert Outgoing.objects.get().status == Outgoing.Status.QUEUED
    return message


def cited(desk):
    return desk.source.facts.get(text=ANSWER)


def reply_by_hand(desk):
    Message.objects.create(
        workspace=desk.workspace,
        mailbox=desk.mailbox,
        thread=Thread.objects.get(),
        ours=True,
        state=State.SENT,
    )


def test_sending_resolves_the_thread_and_is_logged(desk):
    message = desk.mail()
    assert (message.state, message.thread.stage) == (State.ANSWERED_AUTOMATICALLY, Stage.RESOLVED)
    assert message.reply.message_id == desk.sent[0]["Message-ID"]
    assert [one.outcome for one in Decision.objects.order_by("created_at")] == ["released", "sent"]


@pytest.mark.parametrize(
    ("meanwhile", "code"),
    [
        *(
            (lambda desk, kind=kind: restrict(desk.workspace, CUSTOMER.upper(), kind, ""), "no_contact")
            for kind in Restriction.Kind
        ),
        (reply_by_hand, "person_replied"),
        (lambda desk: facts.correct(cited(desk), "Paddles have a 1-year warranty.", by=None), "fact_changed"),
        (lambda desk: facts.retire(cited(desk), by=None), "fact_changed"),
        (lambda desk: desk.source.delete(), "fact_changed"),
        (
            lambda desk: Message.objects.update(received_at=timezone.now() - timedelta(days=3, minutes=1)),
            "too_old",
        ),
        (lambda desk: Thread.objects.update(automation=Automation.PAUSED), "paused"),
        (lambda desk: Contact.objects.update(lead=Lead.ACTIVE_CLIENT), "existing_customer"),
        (lambda desk: desk.policy(auto_send_email=False), "channel_off"),
    ],
)
def test_what_changed_since_the_gates_holds_the_reply(desk, queued, meanwhile, code):
    meanwhile(desk)
    desk.run()
    assert desk.sent == []
    assert (fresh(queued).state, fresh(queued).code) == (State.HELD, code)
    assert (Draft.objects.get().status, Draft.objects.get().code) == (Draft.Status.HELD, code)


def test_a_customer_who_writes_again_gets_one_reply_to_both(desk, queued):
    second = desk.mail("How long does delivery take?", In_Reply_To=queued.message_id)
    [sent] = desk.sent
    assert ANSWER in text_of(sent)
    assert "4 working days" in text_of(sent)
    assert sent["In-Reply-To"] == second.message_id
    assert fresh(queued).reply == second.reply


def test_the_sixth_automatic_mail_in_a_day_is_held_whatever_its_thread(desk):
    messages = [desk.mail(subject=f"Paddles {word}") for word in "abcdef"]
    assert len(desk.sent) == 5
    assert messages[-1].code == "too_many"
    Message.objects.filter(ours=True).update(created_at=timezone.now() - timedelta(hours=25))
    assert desk.mail(subject="Paddles g").state == State.ANSWERED_AUTOMATICALLY


def test_a_mere_greeting_in_an_answered_thread_gets_no_automatic_mail(desk):
    first = desk.mail()
    assert (
        desk.mail("Hello!", subject="Re: A question", In_Reply_To=first.reply.message_id).code
        == "thanks_loop"
    )
    assert len(desk.sent) == 1


def test_a_refusal_fails_visibly_and_the_next_mail_goes(desk, mailroom):
    mailroom.rcpt_answers[CUSTOMER] = ["550 5.1.1 No such user"]
    refused, other = desk.mail(), desk.mail(sender="bo@post.example")
    assert (refused.state, refused.thread.state) == (State.FAILED, State.FAILED)
    assert refused.reason == f"The mail server refused {CUSTOMER}: 550 5.1.1 No such user"
    assert other.state == State.ANSWERED_AUTOMATICALLY
    desk.run_later()
    assert [mail["To"] for mail in desk.sent] == ["bo@post.example"]


def test_a_4xx_is_tried_again_later_and_arrives_once(desk, mailroom):
    mailroom.data_answers = ["451 4.3.0 Busy"]
    message = desk.mail()
    assert (message.state, desk.sent) == (State.WAITING, [])
    assert "451 4.3.0 Busy" in message.reason
    desk.run_later()
    assert (fresh(message).state, fresh(message).reason) == (State.ANSWERED_AUTOMATICALLY, "")
    assert len(desk.sent) == Message.objects.filter(ours=True).count() == 1


def test_a_server_that_stays_away_ends_in_a_visible_failure(desk):
    Mailbox.objects.update(smtp_port=free_port())
    message = desk.mail()
    for _ in smtp.RETRY_MINUTES:
        assert fresh(message).state == State.WAITING
        desk.run_later()
    assert fresh(message).state == State.FAILED
    assert "Could not connect to 127.0.0.1" in fresh(message).reason


def test_a_connection_lost_after_the_body_is_uncertain_and_never_resent(desk, mailroom):
    mailroom.data_answers = [mailroom.HANG_UP]
    message = desk.mail()
    outbox.sweep()
    desk.run_later()
    assert (fresh(message).state, fresh(message).thread.state) == (State.UNCERTAIN, State.UNCERTAIN)
    assert len(desk.sent) == 1


def test_a_worker_that_died_while_sending_leaves_it_uncertain(desk, queued):
    outbox._commit_to_sending(Outgoing.objects.get().pk)
    outbox.sweep()
    assert fresh(queued).state == State.WAITING
    Outgoing.objects.update(not_before=Now())
    outbox.sweep()
    desk.run_later()
    assert (fresh(queued).state, desk.sent) == (State.UNCERTAIN, [])


def test_the_database_refuses_a_second_automatic_reply_to_a_message(desk):
    message = desk.mail()
    twin = Draft.objects.create(workspace=desk.workspace, thread=message.thread)
    twin.messages.add(message)
    with pytest.raises(IntegrityError, match="one_automatic_reply_a_message"):
        outbox.put(twin, Outgoing.objects.get().revision, by=None)


@pytest.mark.parametrize("tamper", [lambda log: log.update(code="other"), lambda log: log.delete()])
def test_the_decision_log_is_append_only(desk, tamper):
    desk.mail()
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        tamper(Decision.objects.all())


def test_a_long_id_survives_and_a_long_chain_is_trimmed(desk):
    chain = [f"<{number}@post.example>" for number in range(200)]
    own = f"<{'x' * 120}@post.example>"
    message = desk.take()
    Message.objects.filter(pk=message.pk).update(references=chain, message_id=own)
    desk.run()
    raw = desk.mailroom.envelopes[0].original_content.decode()
    assert f"In-Reply-To: {own}\r\n" in raw
    assert desk.sent[0]["References"].split() == [chain[0], *chain[-18:], own]


def test_a_subject_cannot_smuggle_a_header(desk):
    desk.take()
    for rows in (Message.objects, Thread.objects):
        rows.update(subject="Paddles =?utf-8?q?=0D=0ABcc:_x@post.example?=")
    desk.run()
    assert desk.sent[0]["Bcc"] is None
    assert desk.mailroom.envelopes[0].rcpt_tos == [CUSTOMER]


def test_a_copy_of_an_answered_mail_with_a_footer_added_is_not_answered_again(desk):
    first = desk.mail()
    copy = desk.mail(f"{QUESTION}\n\nAna", message_id=first.message_id)
    assert (copy.code, len(desk.sent)) == ("answered_before", 1)


def test_a_reply_that_cannot_be_prepared_is_held_and_does_not_block_the_outbox(desk, queued, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(outbox, "our_message", lambda *_: 1 / 0)
        desk.run()
    assert (fresh(queued).state, fresh(queued).code) == (State.HELD, "gate_error")
    assert desk.mail(sender="bo@post.example").state == State.ANSWERED_AUTOMATICALLY


def send_with_cc(desk, staff, *cc):
    draft = desk.held()
    drafts.edit(draft, "Tours run in May.\n.\n<b>Book</b> at https://tern.example/?a=1&b=2", by=staff, cc=cc)
    drafts.release(draft, by=staff)
    desk.run_later()
    return draft.thread


def test_a_reply_has_a_text_part_and_an_html_part_in_which_text_stays_text(desk, staff):
    send_with_cc(desk, staff)
    assert text_of(desk.sent[0]).startswith("Tours run in May.\n.\n<b>Book</b> at")
    page = desk.sent[0].get_body(["html"]).get_content()
    assert '<br>&lt;b&gt;Book&lt;/b&gt; at <a href="https://tern.example/?a=1&amp;b=2">' in page
    assert desk.sent[0]["Auto-Submitted"] is None


def test_a_deferred_copy_goes_later_to_that_recipient_alone(desk, staff, mailroom):
    mailroom.rcpt_answers["bo@post.example"] = ["450 Greylisted"] * 2
    thread = send_with_cc(desk, staff, "bo@post.example", "cy@post.example")
    for _ in range(3):
        Copy.objects.update(not_before=Now())
        copies.sweep()
        desk.run()
    assert [one.rcpt_tos for one in mailroom.envelopes] == [
        [CUSTOMER, "cy@post.example"],
        ["bo@post.example"],
    ]
    assert mailroom.envelopes[0].original_content == mailroom.envelopes[1].original_content
    assert fresh(thread).state == State.ANSWERED_BY_PERSON


def test_a_refused_copy_fails_in_sight_and_the_reply_is_not_offered_again(desk, staff, mailroom):
    mailroom.rcpt_answers["bo@post.example"] = ["550 No such user"]
    thread = fresh(send_with_cc(desk, staff, "bo@post.example"))
    assert (thread.state, thread.stage, len(desk.sent)) == (State.FAILED, Stage.OPEN, 1)
    assert "the copy to bo@post.example was not delivered" in thread.reason
    assert drafts.begin(thread, by=staff).latest().text == ""


def test_an_automatic_reply_goes_to_the_sender_alone(desk, mailroom):
    desk.mail(Cc="bo@post.example", To="help@tern.example, cy@post.example")
    assert (mailroom.envelopes[0].rcpt_tos, desk.sent[0]["Auto-Submitted"]) == ([CUSTOMER], "auto-replied")


def test_a_reply_that_was_put_off_leaves_as_soon_as_the_mailbox_is_saved(desk, manager):
    Mailbox.objects.update(connected=False)
    assert desk.mail().state == State.WAITING
    submit(as_user(manager), admin_url("mail_mailbox_change", desk.mailbox), connected="on")
    desk.run()
    assert len(desk.sent) == 1


def test_a_mailbox_whose_lines_are_busy_waits_and_holds_up_no_other(desk, queued, other_workspace, mailroom):
    with connect(connection.settings_dict["NAME"]) as other_worker:
        for line in range(outbox.LINES):
            name = f"sending {desk.mailbox.pk} {line}"
            other_worker.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [name])
        neighbours = Desk(other_workspace, mailroom).mail()
        assert (neighbours.state, fresh(queued).state) == (State.ANSWERED_AUTOMATICALLY, State.WAITING)
        other_worker.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [name])
        outbox.sweep()
        desk.run()
    assert fresh(queued).state == State.ANSWERED_AUTOMATICALLY
