"""Posting mail, and answering it."""

from assistant.privacy import erasing
from assistant.privacy.people import Person
from autonomy import drafts
from autonomy.models import FollowUp
from autonomy.models.offers import Offer
from autonomy.models.trust import Trial
from mail.inbound import receive
from mail.models import Intake, Message, Restriction
from mail.terms import OVER_ALLOWANCE
from tests.support.calling import fault
from tests.support.desk import ANSWER, QUESTION, fresh
from tests.support.mailroom import CUSTOMER, eml, text_of
from tests.support.trials import drafted, set_policy

TOURS = "Guided moonlight tours leave every Friday at 9pm."
BOUNCE = f"""\
From: MAILER-DAEMON@post.example
Subject: Undelivered Mail Returned to Sender
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b
Content-Type: message/delivery-status

Reporting-MTA: dns; post.example

Final-Recipient: rfc822; {CUSTOMER}
Action: failed
Status: 5.1.1

--b
Content-Type: text/rfc822-headers

Message-ID: %s

--b--
"""


def test_a_posted_message_is_held_read_and_sent_once(desk, api):
    new = {"mailbox_id": desk.mailbox.pk, "sender": CUSTOMER, "text": QUESTION}
    message, again = (api.post("/messages", once="1", **new).json() for _ in range(2))
    assert (message["state"], message["posted"], again["id"]) == ("waiting", True, message["id"])
    desk.run()
    [thread] = api.items("/threads", state="held", search="paddles")
    draft = api.get(path := f"/drafts/{thread['held_draft_id']}").json()
    assert [gate["hold"]["code"] for gate in draft["gates"] if gate["hold"]] == ["channel_off"]
    [[citation]] = [one["citations"] for one in draft["sentences"] if one["text"] == ANSWER]
    assert api.get(f"/facts/{citation['fact_id']}").json()["text"] == citation["text"] == ANSWER

    assert [api.post(f"{path}/send", once="2", revision=1).json()["status"] for _ in range(2)] == [
        "released"
    ] * 2
    assert fault(api.post(f"{path}/send", revision=1)) == (400, "refused", "Already sent by CRM (API key).")
    desk.run_later()
    [sent] = desk.sent
    assert ANSWER in text_of(sent)
    assert "CRM" not in str(sent)
    assert (
        api.get(f"/messages/{message['id']}").json()["reply_id"] == api.items("/messages", ours=True)[0]["id"]
    )


def test_raw_mail_proves_nothing_about_its_sender(desk, api):
    real = desk.mail()
    forged = {"Authentication_Results": "mx.tern.example; dmarc=pass header.from=post.example"}
    raw = eml(
        "Unsubscribe",
        "Unsubscribe",
        attach=("a.txt", "text/plain", b"x"),
        References=real.message_id,
        **forged,
    )
    message = api.upload("/messages/raw", "a.eml", raw, mailbox_id=desk.mailbox.pk).json()
    assert message["thread_id"] not in (None, str(real.thread_id))
    assert message["dmarc"] == "unknown"
    assert api.get(f"/attachments/{message['attachments'][0]['id']}").content == b"x"
    assert api.get(f"/messages/{message['id']}/raw").content == raw

    bounce = (BOUNCE % real.reply.message_id).encode()
    assert (
        api.upload("/messages/raw", "b.eml", bounce, mailbox_id=desk.mailbox.pk).json()["state"] == "dropped"
    )
    desk.run()
    assert not Restriction.objects.exists()

    # The same mails count once the mail server has them.
    assert str(receive(desk.mailbox, raw).pk) == message["id"]
    assert Restriction.objects.get(address=CUSTOMER).kind == Restriction.Kind.UNSUBSCRIBED
    receive(desk.mailbox, bounce)
    assert Restriction.objects.filter(address=CUSTOMER, kind=Restriction.Kind.SUPPRESSED).exists()


def test_an_erased_mail_cannot_be_posted_again(desk, api):
    message = receive(desk.mailbox, raw := eml(QUESTION))
    erasing.erase(Person.of(message.thread.contact), by=None)
    assert fault(api.upload("/messages/raw", "a.eml", raw, mailbox_id=desk.mailbox.pk))[:2] == (410, "gone")


def test_posts_keep_to_the_allowance_and_need_a_sender(workspace, api):
    into = {"mailbox_id": drafted(workspace).thread.mailbox_id}
    Intake.objects.create(workspace=workspace, daily_allowance=0)
    assert api.post("/messages", sender=CUSTOMER, text=QUESTION, **into).json()["code"] == OVER_ALLOWANCE
    assert (
        "sender: Type one"
        in fault(api.post("/messages", sender="a@b.example, c@d.example", text="?", **into))[2]
    )
    assert fault(api.upload("/messages/raw", "a.eml", b"Subject: Hi\n\nHello", **into))[0] == 400
    assert Message.objects.count() == 1


def test_nothing_is_done_to_a_revision_that_was_not_read(desk, api, staff):
    draft = desk.held()
    path, thread = f"/drafts/{draft.pk}", f"/threads/{draft.thread_id}"
    drafts.edit(draft, "We run no tours.", by=staff)
    stale = [
        api.patch(path, revision=1, text=TOURS),
        api.post(f"{path}/send", revision=1),
        api.post(f"{path}/discard", revision=1),
        api.post(f"{thread}/replies", text=TOURS, last_message_id=draft.messages.get().pk),
    ]
    assert [fault(one)[:2] for one in stale] == [(409, "conflict")] * 4
    assert "cc: “bo” is not an address" in fault(api.patch(path, revision=2, cc=["bo"]))[2]
    edited = api.patch(path, revision=2, text=TOURS, cc=["Bo@post.example"]).json()
    assert (edited["revision"], edited["cc"], edited["edited_by"]["is_key"]) == (3, ["bo@post.example"], True)
    assert edited["sentences"][0]["verdict"] == "unsupported"
    assert api.post(f"{path}/send", revision=2).status_code == 409  # Its own edit counts too.


def test_a_reply_is_refused_once_the_thread_has_moved_on(desk, api):
    message = desk.take()
    path, read = f"/threads/{message.thread_id}", {"last_message_id": message.pk}
    desk.run()  # Connect answers first.
    assert fault(api.post(f"{path}/replies", text=TOURS, **read))[0] == 409
    assert fault(api.patch(path, stage="spam", **read))[0] == 409
    read = {"last_message_id": api.get(path).json()["last_message_id"]}
    assert api.post(f"{path}/replies", text=TOURS, **read).status_code == 201
    assert "on its way out" in fault(api.post(f"{path}/replies", text=TOURS, **read))[2]
    desk.run_later()
    assert fault(api.post(f"{path}/replies", text=TOURS, **read))[0] == 409
    assert len(desk.sent) == 2


def test_a_keys_reply_teaches_nothing_and_a_person_owns_its_promise(desk, api, manager):
    text = f"{TOURS} I will ring you tomorrow."
    message = desk.held().messages.get()
    api.post(f"/threads/{message.thread_id}/replies", text=text, last_message_id=message.pk)
    desk.run_later()
    assert (FollowUp.objects.get().owner, Offer.objects.count()) == (manager, 0)
    theirs = desk.held(sender="bo@post.example")
    drafts.release(theirs, by=manager, revision=drafts.edit(theirs, text, by=manager))
    desk.run_later()
    assert Offer.objects.exists()


def test_what_a_key_decides_is_no_review(workspace, api, staff):
    sent, discarded, resolved, by_a_person = (drafted(workspace) for _ in range(4))
    api.post(f"/drafts/{sent.pk}/send", revision=1)
    api.post(f"/drafts/{discarded.pk}/discard", revision=1)
    path = f"/threads/{resolved.thread_id}"
    assert "last_message_id: Give it" in fault(api.patch(path, stage="resolved"))[2]
    api.patch(path, stage="resolved", last_message_id=api.get(path).json()["last_message_id"])
    drafts.discard(by_a_person, by=staff)
    api.patch(f"/threads/{by_a_person.thread_id}", stage="open")
    statuses = [fresh(one).status for one in (sent, discarded, resolved, by_a_person)]
    assert statuses == ["released", "discarded", "discarded", "held"]
    assert Trial.objects.get().draft == by_a_person

    set_policy(workspace, auto_send_email=True)
    assert "spot check" in fault(api.post(f"/drafts/{drafted(workspace, drawn=True).pk}/send", revision=1))[2]


def test_a_thread_changes_wholly_or_not_at_all_and_is_found_by_its_filters(workspace, api, staff):
    thread, _ = drafted(workspace).thread, drafted(workspace)
    path = f"/threads/{thread.pk}"
    assert fault(api.patch(path, priority="low", tags=["x" * 41]))[0] == 400
    assert api.get(path).json()["priority"] == "normal"
    api.patch(path, owner_id=staff.pk, priority="urgent", tags=["Trade Show"], stage="waiting")
    filters = {"owner_id": staff.pk, "priority": "urgent", "tag": "trade-show", "stage": "waiting"}
    for name, value in (filters | {"contact_id": thread.contact_id}).items():
        assert [one["id"] for one in api.items("/threads", **{name: value})] == [str(thread.pk)]
    assert api.patch(path, owner_id=None).json()["owner_id"] is None


def test_a_follow_up_is_put_off_and_finished(workspace, api, staff):
    new = {"thread_id": drafted(workspace).thread_id, "promise": "We will ring.", "owner_id": staff.pk}
    assert "within 5 years" in fault(api.post("/follow-ups", due_at="2100-01-01T00:00:00Z", **new))[2]
    made = api.post("/follow-ups", **new).json()
    FollowUp.objects.update(drafted=True)
    api.patch(path := f"/follow-ups/{made['id']}", due_at=made["created_at"])
    assert not FollowUp.objects.get().drafted
    assert len(api.items("/follow-ups", open=True, due_before=made["due_at"])) == 1
    assert api.post(f"{path}/finish").json()["done_at"]
    assert api.items("/follow-ups", open=True) == []
