"""Mail that help desks get wrong, from its raw bytes to what the SMTP server got or the page shows."""

import json
import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from assistant.rehearsals.rehearsing import rehearse
from autonomy import drafts
from mail.contacting import why_not_contact
from mail.inbound import receive
from mail.models import Intake, Message, Restriction, Thread
from mail.terms import State
from tests.support.desk import ANSWER, QUESTION, UNKNOWN, fresh, hold_codes
from tests.support.mailroom import CUSTOMER, SUPPORT, eml, text_of
from tests.support.model import reply

PASSED = "mx.tern.example; spf=pass; dmarc=pass header.from={}"
FAILED = "mx.tern.example; spf=fail; dmarc=fail header.from=post.example"
SPANISH = "Muchas gracias por la respuesta. ¿Cuánto tiempo dura la garantía de los remos que ustedes venden?"
COMPLAINT = """\
From: feedback@post.example
Subject: Abuse report
Content-Type: multipart/report; report-type=feedback-report; boundary=b

--b
Content-Type: message/feedback-report

Feedback-Type: abuse

--b
Content-Type: text/rfc822-headers

Message-ID: {}

--b--
"""


def worked(desk, body, *headers, sender=CUSTOMER):
    head = "\r\n".join([f"From: {sender}", f"To: {SUPPORT}", *headers, "", ""])
    message = receive(desk.mailbox, head.encode() + (body if isinstance(body, bytes) else body.encode()))
    desk.run()
    return fresh(message)


@pytest.fixture
def page_of(client, staff):
    client.force_login(staff)
    return lambda message: client.get(message.thread.get_absolute_url()).text


def test_a_robot_that_answers_each_reply_under_a_new_subject_is_stopped_at_the_cap(desk):
    desk.policy(acknowledge=True)
    for number in range(20):
        before = len(desk.sent)
        last = desk.mail(UNKNOWN if number % 2 else QUESTION, subject=f"Ticket {4100 + number}")
        if len(desk.sent) == before:
            break
    assert (len(desk.sent), Thread.objects.count(), last.state) == (5, 6, State.HELD)


def test_two_hundred_references_are_read_whole_and_ours_are_trimmed_and_folded(desk):
    first = desk.mail()
    chain = [f"<{number}@post.example>" for number in range(199)]
    chain.insert(100, first.reply.message_id)
    headers = ("Subject: Delivery", "Message-ID: <last@post.example>", "References: " + "\r\n ".join(chain))
    second = worked(desk, "How long does delivery take?", *headers)
    assert (second.thread, second.references) == (first.thread, chain)
    assert desk.sent[1]["References"].split() == [chain[0], *chain[-18:], "<last@post.example>"]
    assert max(map(len, desk.mailroom.envelopes[1].original_content.splitlines())) <= 78


@pytest.mark.parametrize("header", ["Message-ID:", "Message-ID: <>", "Message-ID: <1@x.example>", "X-No: id"])
def test_two_customers_with_an_empty_or_the_same_id_each_get_one_reply(desk, header):
    senders = [CUSTOMER, "bo@post.example"]
    for sender in senders * 2:
        worked(desk, QUESTION, "Subject: Paddles", header, sender=sender)
    assert (Message.objects.filter(ours=False).count(), Thread.objects.count()) == (2, 2)
    assert [mail["To"] for mail in desk.sent] == senders


def test_a_stranger_who_cites_a_customers_mail_gets_none_of_its_text(desk, model):
    model.says(reply(ANSWER))
    first = desk.mail(f"I live at 9 Zebrafinch Lane. {QUESTION}", subject="Paddles")
    assert "Zebrafinch" in json.dumps(model.requests)
    model.requests.clear()
    cited = " ".join(first.thread.messages.values_list("message_id", flat=True))
    second = desk.mail(subject="Re: Paddles", sender="sly@post.example", References=cited)
    assert second.thread != first.thread
    assert model.prompts
    assert "Zebrafinch" not in json.dumps(model.requests)
    assert (desk.sent[-1]["To"], "Zebrafinch" in str(desk.sent[-1])) == ("sly@post.example", False)


def test_a_question_inside_the_quotes_html_wrapper_is_answered_and_the_quote_is_not(desk):
    html = (
        f'<div class="gmail_quote"><div>{QUESTION}</div><div class="gmail_attr">On Mon, 5 May 2025 at 09:00, '
        f"Tern &lt;{SUPPORT}&gt; wrote:</div><blockquote>How long does delivery take?</blockquote></div>"
    )
    assert worked(desk, html, "Subject: Re: Hello", "Content-Type: text/html").text == QUESTION
    assert (ANSWER in text_of(desk.sent[0]), "working days" in text_of(desk.sent[0])) == (True, False)


def test_answers_between_quoted_lines_reach_the_writer_and_the_page_with_their_lines(desk, model, page_of):
    model.says(reply(ANSWER))
    answers = f"> Which paddle is it?\nThe carbon one.\n\n> What would you like to know?\n{QUESTION}"
    message = desk.mail(f"On 5 May 2025 09:00, Tern wrote:\n{answers}", subject="Re: Paddles")
    assert message.text == answers
    assert json.dumps(answers)[1:-1] in json.dumps(model.prompts[0])
    assert "&gt; Which paddle is it?\nThe carbon one." in page_of(message)


@pytest.mark.parametrize("form", [SUPPORT, "Shop <mailer@platform.example>", "wordpress@tern.example"])
def test_a_forms_customer_is_answered_at_reply_to_and_is_not_vouched_for_by_the_form(desk, form):
    results = PASSED.format(form.strip(">").rpartition("@")[2])
    message = desk.mail(sender=form, Reply_To=f"Ana <{CUSTOMER}>", Authentication_Results=results)
    assert (message.thread.contact.address, desk.mailroom.envelopes[0].rcpt_tos) == (CUSTOMER, [CUSTOMER])
    assert (message.dmarc, message.customer_passed_dmarc) == ("pass", False)


def test_japanese_with_no_charset_is_readable_and_held(desk, page_of):
    subject, text = "パドルの保証", "パドルの保証期間はどのくらいですか。よろしくお願いします。"
    message = worked(desk, text.encode("iso2022_jp"), "Subject: " + subject.encode("iso2022_jp").decode())
    assert (message.subject, message.state, desk.sent) == (subject, State.HELD, [])
    assert text in page_of(message)


@pytest.mark.parametrize(
    ("headers", "others"),
    [
        (
            "To: cy@post.example\r\nCc: bo@post.example, cy@post.example",
            ["cy@post.example", "bo@post.example"],
        ),
        ("Cc: Bo <bo@post.example>", ["bo@post.example"]),
    ],
)
def test_a_second_person_is_shown_and_a_persons_reply_offers_all(desk, client, page_of, headers, others):
    message = worked(desk, UNKNOWN, "Subject: Tours", headers)
    page = page_of(message)
    assert all(address in re.search(r">To .*</p>", page)[0] for address in others)
    offered = re.search(r'data-insert="([^"]+)" data-into="cc"', page)[1]
    sending = {"text": "We do not.", "cc": offered, "seen": 1}
    client.post(reverse("draft-send", args=[message.drafts.get().pk]), sending)
    desk.run_later()
    assert desk.mailroom.envelopes[0].rcpt_tos == [CUSTOMER, *others]


def test_a_mail_that_was_only_copied_to_us_shows_whom_it_was_for(desk, page_of):
    assert ">To bo@post.example</p>" in page_of(desk.mail(UNKNOWN, To="bo@post.example"))


def test_spanish_in_an_english_thread_is_held_by_the_built_in_writer(desk):
    first = desk.mail()
    second = desk.mail(SPANISH, subject="Re: A question", In_Reply_To=first.reply.message_id)
    assert (second.thread, second.state, len(desk.sent)) == (first.thread, State.HELD, 1)
    assert "language" in hold_codes(second)


@pytest.mark.parametrize(
    ("answer", "wrong"), [(ANSWER, True), ("Los remos tienen una garantía de 2 años.", False)]
)
def test_a_chat_models_answer_to_spanish_in_an_english_thread_must_be_spanish(desk, model, answer, wrong):
    model.says(reply(ANSWER), reply(answer))
    first = desk.mail()
    second = desk.mail(SPANISH, subject="Re: A question", In_Reply_To=first.reply.message_id)
    assert ("language" in hold_codes(second)) == wrong


@pytest.mark.parametrize(
    ("marks", "words"),
    [
        ({"Authentication_Results": FAILED}, "failed DMARC"),
        ({"X_Spam_Flag": "YES"}, "marked this mail as spam"),
    ],
)
def test_nothing_automatic_answers_marked_mail_and_a_person_may(desk, staff, page_of, marks, words):
    desk.policy(acknowledge=True)
    message, unknown = desk.mail(**marks), desk.mail(UNKNOWN, sender="bo@post.example", **marks)
    assert (message.state, unknown.state, desk.sent) == (State.HELD, State.HELD, [])
    assert words in message.reason
    assert rehearse(desk.mailbox, eml(QUESTION, **marks)).reason == message.reason
    drafts.release(message.drafts.get(), by=staff)
    desk.run_later()
    assert len(desk.sent) == 1
    assert words in page_of(message)


def test_a_later_sound_mail_does_not_carry_a_marked_one_to_an_automatic_reply(desk):
    first = desk.mail(Authentication_Results=FAILED)
    second = desk.mail("How long does delivery take?", In_Reply_To=first.message_id)
    assert (second.code, desk.sent) == ("suspect", [])


@pytest.mark.parametrize(("domain", "passed"), [("post.example", True), ("sly.example", False)])
def test_a_customer_has_passed_dmarc_only_for_their_own_domain(desk, domain, passed):
    assert fresh(desk.take(Authentication_Results=PASSED.format(domain))).customer_passed_dmarc == passed


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ("", ["Subject: unsubscribe"]),
        ("Unsubscribe", []),
        ("Diese Nachricht wurde automatisch von Gmail erstellt.", ["Subject: Unsubscribe 7f3a-91"]),
        (
            "This message was automatically generated.",
            ["Subject: unsubscribe", "Auto-Submitted: auto-replied"],
        ),
        (
            "Apple Mail sent this email to unsubscribe from the message “Spring sale”.",
            ["Subject: 7f3a", "Auto-Submitted: auto-replied", "X-Apple-Unsubscribe: true"],
        ),
    ],
)
def test_an_unsubscribe_button_feeds_the_contact_check_and_is_held(desk, body, headers):
    desk.policy(acknowledge=True)
    assert "no_contact" in hold_codes(worked(desk, body, *headers))
    assert (desk.mail().code, desk.sent) == ("no_contact", [])


def test_a_question_about_unsubscribing_or_a_newsletter_unsubscribes_nobody(desk):
    desk.mail("If I cancel my plan, do I keep the app?", subject="Unsubscribe")
    desk.mail("News", subject="Unsubscribe", sender="news@x.example", List_Unsubscribe="<https://x.example>")
    assert not Restriction.objects.filter(address=CUSTOMER).exists()
    assert Message.objects.get(sender="news@x.example").state == State.DROPPED


def test_a_complaint_about_our_reply_feeds_the_contact_check(desk):
    first = desk.mail()
    assert receive(desk.mailbox, COMPLAINT.format(first.reply.message_id).encode()).state == State.DROPPED
    assert fresh(first).state == State.FAILED
    assert "suppressed" in why_not_contact(desk.workspace, [CUSTOMER], asked=[CUSTOMER])
    assert (desk.mail(subject="Again").code, len(desk.sent)) == ("no_contact", 1)


def test_the_banner_shows_while_the_allowance_is_spent(desk, client, manager):
    def banner():
        return re.search(r"allowance is spent.*Raise it", client.get(reverse("inbox")).text)

    client.force_login(manager)
    Intake.objects.update_or_create(workspace=desk.workspace, defaults={"daily_allowance": 1})
    desk.take("I am away.", Auto_Submitted="auto-replied")
    assert not banner()
    desk.take()
    assert banner()
    Message.objects.update(created_at=timezone.now() - timedelta(days=1))
    assert not banner()


def test_line_breaks_in_a_name_or_subject_never_become_headers(desk):
    smuggled = "=?utf-8?q?Ana=0D=0ABcc:_x@post.example=0D=0A=0D=0A?="
    worked(desk, QUESTION, f"Subject: Re: {smuggled}", sender=f"{smuggled} <{CUSTOMER}>")
    assert (desk.sent[0]["Bcc"], desk.mailroom.envelopes[0].rcpt_tos) == (None, [CUSTOMER])


def test_a_mail_nested_too_deep_is_listed_with_its_sender_subject_and_cause(desk, client, page_of):
    nested = "".join(f"--{n}\r\nContent-Type: multipart/mixed; boundary={n + 1}\r\n\r\n" for n in range(99))
    message = worked(desk, nested, "Subject: Matryoshka", "Content-Type: multipart/mixed; boundary=0")
    listed = client.get(reverse("inbox"), {"view": "failed"}).text
    assert all(words in listed for words in (CUSTOMER, "Matryoshka", "nested more than 30 deep"))
    assert "boundary=99" in client.get(reverse("original", args=[message.pk])).text
