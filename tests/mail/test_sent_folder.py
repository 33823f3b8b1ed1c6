from datetime import timedelta

import pytest
from django.utils import timezone

from assistant import agent
from autonomy import drafts
from autonomy.models import Draft
from autonomy.notices.posting import _compose
from connect_site.runtime import pause, secret
from mail.models import Exclusion, Mailbox, Message, Thread
from mail.terms import State
from tests.support.desk import QUESTION, UNKNOWN, fresh
from tests.support.fetching import fetch, fetch_all
from tests.support.mailroom import CUSTOMER, SUPPORT, eml

pytestmark = pytest.mark.parametrize("mailroom", ["pymap", "dovecot"], indirect=True)


def in_sent(mailroom):
    with mailroom.client() as client:
        client.select_folder("Sent", readonly=True)
        uids = client.search("ALL")
        return [one[b"BODY[]"] for one in client.fetch(uids, ["BODY.PEEK[]"]).values()]


def put_in_sent(mailroom, raw):
    with mailroom.client() as client:
        if not client.folder_exists("Sent"):
            client.create_folder("Sent")
    mailroom.deliver(raw, folder="Sent")


def answer_by_hand(mailroom, message_id, subject="Re: A question", **headers):
    headers = {"To": CUSTOMER, "In_Reply_To": message_id} | headers
    put_in_sent(mailroom, eml("We do, in May.", subject, f"Sam <{SUPPORT}>", **headers))


def test_a_reply_is_filed_once_as_it_left_and_is_not_taken_for_staffs(desk, mailroom):
    message = desk.mail()
    fetch_all(desk)
    Message.objects.filter(ours=True).update(to_file=True)  # As after a crash just behind the filing.
    fetch_all(desk)
    assert in_sent(mailroom) == [mailroom.envelopes[0].original_content]
    assert (message.thread.messages.count(), fresh(message.thread).automation) == (2, "on")


def test_a_provider_that_files_sent_mail_is_left_to_it_even_if_it_changes_the_id(desk, mailroom):
    Mailbox.objects.update(files_sent_mail=True)
    message = desk.mail()
    theirs = mailroom.envelopes[0].original_content.replace(
        message.reply.message_id.encode(), b"<new@provider>"
    )
    put_in_sent(mailroom, theirs)
    fetch_all(desk)
    assert (in_sent(mailroom), Message.objects.count()) == ([theirs], 2)


@pytest.mark.parametrize("restored", [True, False])
def test_what_the_backed_up_installation_sent_is_shown_and_settles_nothing(desk, mailroom, restored):
    if restored:
        secret.check()
        pause.begin()
    automatic = {"X_Connect_Reply": "0f" * 16, "Auto_Submitted": "auto-replied"}
    answer_by_hand(mailroom, "<asked@post.example>", **automatic)
    fetch_all(desk)
    message = desk.mail(
        UNKNOWN, Message_ID="<asked@post.example>", received_at=timezone.now() - timedelta(hours=1)
    )
    assert (message.state, message.thread.automation) == (State.HELD, "on")
    assert [one.text for one in message.thread.messages.filter(ours=True)] == ["We do, in May."] * restored


def test_staffs_own_reply_joins_the_thread_and_withdraws_the_draft(desk, mailroom):
    draft = desk.held()
    message = draft.messages.get()
    answer_by_hand(mailroom, message.message_id)
    fetch_all(desk)
    thread = fresh(draft.thread)
    assert (fresh(draft).status, fresh(message).reply.text) == (Draft.Status.WITHDRAWN, "We do, in May.")
    assert (thread.state, thread.stage, thread.automation) == ("answered_by_person", "resolved", "taken_over")


def test_what_staff_answered_while_connect_was_away_is_not_answered_again(desk, mailroom):
    mailroom.deliver(eml(QUESTION, message_id="<q@post.example>"))
    answer_by_hand(mailroom, "<q@post.example>")
    fetch_all(desk)
    assert (desk.sent, Draft.objects.count()) == ([], 0)
    assert Thread.objects.values_list("state", "stage").get() == ("answered_by_person", "resolved")


@pytest.mark.parametrize("moment", ["drafting", "queued"])
def test_one_reply_leaves_when_a_person_answers_while_the_agent_is_at_work(
    desk, mailroom, monkeypatch, moment
):
    message, work = desk.take(), agent.work
    answer_by_hand(mailroom, message.message_id)
    if moment == "drafting":
        monkeypatch.setattr(agent, "work", lambda *args, **kwargs: (work(*args, **kwargs), fetch())[0])
    desk.run(most=1)
    fetch()
    desk.run()
    assert (desk.sent, fresh(message.thread).state) == ([], "answered_by_person")


def test_a_send_that_a_colleagues_own_reply_overtook_waits_for_a_second_look(desk, mailroom, staff):
    draft = desk.held()
    drafts.release(draft, by=staff)
    answer_by_hand(mailroom, draft.messages.get().message_id)
    fetch()
    desk.run_later()
    assert (desk.sent, fresh(draft).status, fresh(draft).code) == ([], "held", "person_replied")
    drafts.release(fresh(draft), by=staff)
    desk.run_later()
    assert len(desk.sent) == 1


def test_what_the_customer_wrote_after_the_mail_that_staff_answered_still_waits(desk, mailroom):
    first = desk.mail(UNKNOWN, received_at=timezone.now() - timedelta(minutes=5))
    later = {"In_Reply_To": first.message_id, "received_at": timezone.now() - timedelta(minutes=1)}
    second = desk.mail("And do you sell gift vouchers?", **later)
    answer_by_hand(mailroom, first.message_id)
    fetch_all(desk)
    assert (fresh(first).state, fresh(second).state) == (State.ANSWERED_BY_PERSON, State.HELD)
    assert Draft.objects.get(status="held").messages.get() == second


def test_only_a_persons_word_to_a_customer_is_kept(desk, mailroom):
    Exclusion.objects.create(workspace=desk.workspace, kind="domain", value="bank.example")
    message = desk.mail(UNKNOWN)
    answer_by_hand(mailroom, message.message_id, Auto_Submitted="auto-replied")
    answer_by_hand(mailroom, message.message_id, "Fwd: A question", To="supplier@works.example")
    answer_by_hand(mailroom, "<x@bank.example>", To="loans@bank.example")
    put_in_sent(
        mailroom, eml("From another address of the account.", sender="boss@tern.example", To="a@b.example")
    )
    put_in_sent(mailroom, _compose(desk.mailbox, "mel@post.example", "Your Connect password", "A link"))
    fetch_all(desk)
    assert (Message.objects.count(), fresh(message).state) == (1, State.HELD)


def test_a_missing_sent_folder_is_reported_and_mail_still_comes_in(desk, mailroom):
    Mailbox.objects.update(sent_folder="Nowhere")
    mailroom.deliver(eml(QUESTION))
    fetch_all(desk)
    assert len(desk.sent) == 1
    assert fresh(desk.mailbox).sent_error.startswith("The Sent folder cannot be used")
