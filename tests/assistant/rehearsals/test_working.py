from datetime import timedelta

import pytest
from django.apps import apps
from django.utils import timezone
from django_q.models import OrmQ

from assistant import agent
from assistant.models import Chunk, PastReply
from assistant.rehearsals import gaps, offering, runs, tasks, working
from autonomy.models.offers import Offer
from connect_site.ai.models import Usage
from connect_site.errors import Refused
from mail.inbound import Arrival, take_in
from mail.models import Contact, Exclusion, Mailbox
from mail.sent import take_sent
from tests.support.desk import ANGRY, ANSWER, QUESTION, UNKNOWN, fresh
from tests.support.mailroom import CUSTOMER, SUPPORT, eml
from tests.support.model import reply
from tests.support.rehearsing import mbox, staff_reply, upload, work

MONDAY, TUESDAY, FRIDAY = (f"{day} Jun 2026 09:00:00 +0000" for day in (1, 2, 5))


class Killed(BaseException):
    """Nothing catches it, as nothing catches a kill."""


@pytest.fixture
def mailbox(workspace):
    return Mailbox.objects.create(workspace=workspace, address=SUPPORT, connected=False)


def away(text="I am away.", **mail):
    """A mail that a filter drops, so that it costs no agent."""
    return eml(text, Auto_Submitted="auto-replied", **mail)


def outcomes(rehearsal):
    return list(rehearsal.mails.order_by("number").values_list("outcome", "code"))


def rows_elsewhere():
    models = (one for one in apps.get_models() if one._meta.app_label in ("mail", "knowledge", "autonomy"))
    return {model.__name__: model.objects.count() for model in models if not hasattr(model, "of")}


def test_old_mail_meets_the_real_workspace_with_auto_send_counted_as_on_and_leaves_no_trace(desk, workspace):
    desk.policy(auto_send_email=False, error_budget=5, spot_checks=100)
    Mailbox.objects.update(agent_on=False)
    client = Contact.objects.create(workspace=workspace, address="bo@post.example", lead="active_client")
    before = rows_elsewhere()
    asked = eml(QUESTION, message_id="<1@post.example>")
    mails = [
        asked,
        staff_reply("Two years.", "<1@post.example>"),
        asked,
        eml("Can I hire a tandem canoe for a week?", sender=client.address),
        eml("Can I hire a tandem canoe for a week?", sender=client.address, subject="Again"),
        eml(UNKNOWN),
        eml(ANGRY),
        eml("Thank you!", subject="Re: Paddles"),
        away(),
    ]
    rehearsal = work(upload(workspace, mbox(*mails), mailbox=desk.mailbox))

    assert outcomes(rehearsal) == [
        ("send", "passed"),
        ("hold", "existing_customer"),
        ("hold", "existing_customer"),
        ("hold", "low_confidence"),
        ("escalate", "escalated"),
        ("no_reply", "no_reply_needed"),
        ("drop", "machine"),
    ]
    assert (rehearsal.state, rehearsal.worked, rehearsal.ours, rehearsal.copies) == ("done", 7, 1, 1)
    sent = rehearsal.mails.get(outcome="send")
    assert ANSWER in sent.draft
    assert sent.staff_reply == "Two years."
    # The gap that is asked more unlocks nothing, since its customer gets a person anyway.
    assert [(gap.unlocks, gap.asked) for gap in gaps.ranked(rehearsal)] == [(1, 1), (0, 2)]
    assert rows_elsewhere() == before
    assert not desk.sent
    assert not Chunk.objects.exists()
    assert not PastReply.objects.exists()


@pytest.mark.parametrize("uses_model", [True, False])
def test_the_chat_model_is_called_only_if_it_was_chosen(desk, workspace, model, uses_model):
    model.says(reply(ANSWER))
    desk.policy(error_budget=5)
    rehearsal = work(upload(workspace, {"one.eml": eml(QUESTION)}, uses_model=uses_model))
    assert outcomes(rehearsal) == [("send", "passed")]
    assert Usage.objects.exists() == uses_model


@pytest.mark.parametrize("order", [list, reversed])
def test_staffs_first_reply_is_paired_with_the_mail_it_answers_in_either_order(workspace, mailbox, order):
    mails = [
        away("cited", message_id="<1@post.example>", Date=MONDAY),
        staff_reply("First.", "<1@post.example>", Date=TUESDAY, sender=f"sam@{SUPPORT.split('@')[1]}"),
        staff_reply("Second.", "<1@post.example>", Date=FRIDAY),
        staff_reply("We are away.", "<1@post.example>", Date=MONDAY, Auto_Submitted="auto-replied"),
        away("by subject", subject="Oars", Date=MONDAY),
        staff_reply("Oars are in.", subject="RE: oars", Date=TUESDAY, sender="tern@gmail.com"),
        away("after the reply", subject="Oars", Date=FRIDAY),
        away("passed to a supplier", message_id="<2@post.example>", subject="Hatch"),
        staff_reply("Can you fix it?", "<2@post.example>", to="works@supplier.example"),
    ]
    rehearsal = work(upload(workspace, mbox(*order(mails)), staff_addresses=["tern@gmail.com"]))
    assert dict(rehearsal.mails.values_list("text", "staff_reply")) == {
        "cited": "First.",
        "by subject": "Oars are in.",
        "after the reply": "",
        "passed to a supplier": "",
    }
    assert rehearsal.ours == 5


def test_private_mail_keeps_no_body_and_no_reply(workspace, mailbox):
    Exclusion.objects.create(workspace=workspace, kind="address", value=CUSTOMER)
    code = {"sender": "no-reply@accounts.example", "subject": "Your verification code is 482913"}
    mails = [
        staff_reply("A secret.", "<1@post.example>"),
        eml("A secret.", message_id="<1@post.example>"),
        eml("Your verification code is 482913.", message_id="<2@post.example>", **code),
        staff_reply("A secret.", "<2@post.example>", to=code["sender"]),
    ]
    rehearsal = work(upload(workspace, mbox(*mails)))
    assert outcomes(rehearsal) == [("drop", "privacy"), ("drop", "security")]
    kept = str(list(rehearsal.mails.values("subject", "text", "draft", "staff_reply", "reason")))
    assert "secret" not in kept
    assert "482913" not in kept
    assert not PastReply.objects.exists()


def test_imported_history_is_rehearsed_with_its_replies_and_without_live_mail(desk, workspace):
    with pytest.raises(Refused, match="has no imported history"):
        runs.start_on_history(workspace, mailbox=desk.mailbox)
    Exclusion.objects.create(workspace=workspace, kind="address", value="bo@post.example")
    then = Arrival(timezone.now() - timedelta(days=30), history=True)
    take_in(desk.mailbox, eml(QUESTION, message_id="<1@post.example>"), then)
    take_sent(desk.mailbox, staff_reply("Two years.", "<1@post.example>"), then)
    take_in(desk.mailbox, eml("A secret.", sender="bo@post.example"), then)
    desk.take(Auto_Submitted="auto-replied")
    rehearsal = work(runs.start_on_history(workspace, mailbox=desk.mailbox))
    rows = rehearsal.mails.order_by("outcome").values_list("code", "text", "staff_reply")
    assert list(rows) == [("privacy", "", ""), ("passed", QUESTION, "Two years.")]
    assert (rehearsal.state, rehearsal.per_cent) == ("done", 100)


@pytest.mark.parametrize(("kills", "ends_as"), [(2, "drop"), (3, "skip")])
def test_a_mail_is_counted_once_after_a_kill_and_skipped_after_three(workspace, monkeypatch, kills, ends_as):
    real, left = gaps.note, [None] * kills

    def note(mail, result):  # The mail's row has been written, and is not yet committed.
        if mail.subject == "Poison" and left:
            raise Killed(left.pop())
        real(mail, result)

    monkeypatch.setattr(gaps, "note", note)
    rehearsal = upload(workspace, mbox(away(subject="One"), away(subject="Poison"), away(subject="Three")))
    for _ in range(kills):
        with pytest.raises(Killed):
            work(rehearsal)
    OrmQ.objects.all().delete()
    tasks.sweep()
    assert [row.task["func"] for row in OrmQ.objects.all()] == [runs.WORK]
    rehearsal = work(rehearsal)
    rows = list(rehearsal.mails.order_by("number").values_list("subject", "outcome"))
    assert rows == [("One", "drop"), ("Poison", ends_as), ("Three", "drop")]
    assert (rehearsal.state, rehearsal.worked) == ("done", 3)


def test_real_mail_waits_for_no_more_than_the_mail_in_hand(desk, workspace, monkeypatch):
    monkeypatch.setattr(gaps, "read_ahead", lambda *_: desk.take())
    rehearsal = work(upload(workspace, mbox(away(), away(), away())))
    assert (rehearsal.state, rehearsal.worked) == ("running", 1)


@pytest.mark.parametrize("ending", [runs.delete, lambda rehearsal: runs.end(rehearsal, "cancelled")])
def test_ending_it_under_a_workers_hands_keeps_neither_that_mail_nor_the_upload(
    workspace, monkeypatch, ending
):
    rehearsal, real = upload(workspace, mbox(eml(UNKNOWN), away())), agent.work
    monkeypatch.setattr(agent, "work", lambda job: (ending(fresh(rehearsal)), real(job))[1])
    working.step(rehearsal)
    assert not rehearsal.mails.exists()
    assert not rehearsal.gaps.exists()
    assert not Chunk.objects.exists()
    assert not working.due().exists()


def test_it_stops_at_the_most_mails_and_says_so(workspace, monkeypatch):
    monkeypatch.setattr(working, "MOST_MAILS", 2)
    rehearsal = work(upload(workspace, mbox(away(), away(), away())))
    assert (rehearsal.worked, rehearsal.why_stopped) == (2, "A rehearsal takes the first 2 mails.")
    assert not Chunk.objects.exists()


def test_past_replies_are_offered_in_the_background_and_only_once(workspace):
    rehearsal = upload(workspace, mbox(away()))
    with pytest.raises(Refused, match="Wait until"):
        offering.start(rehearsal)
    rehearsal = work(rehearsal)
    tours = "Hi Ana,\n\nWe run guided moonlight tours of the estuary every Friday in summer.\n\nSam"
    rehearsal.mails.update(outcome="hold", text=UNKNOWN, staff_reply=tours)
    offering.start(rehearsal)
    assert not Offer.objects.exists()
    rehearsal = work(rehearsal)
    assert (rehearsal.offering, rehearsal.offers, Offer.objects.count()) == (False, 1, 1)
    with pytest.raises(Refused, match="no past replies left"):
        offering.start(rehearsal)
