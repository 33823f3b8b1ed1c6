import pytest

from mail.reading import Report, read_letter

COPY = "To: maria@post.example\nMessage-ID: <reply-1@tern.example>\nSubject: Re: Paddle\n\nIt is in stock."
OURS = ("<reply-1@tern.example>",)


def report(kind, fields):
    raw = (
        "From: MAILER-DAEMON@mx.example\nContent-Type: multipart/report; boundary=cut\n\n--cut\n\nSorry.\n"
        f"--cut\nContent-Type: message/{kind}\n\n{fields}\n"
        f"--cut\nContent-Type: message/rfc822\n\n{COPY}\n--cut--\n"
    )
    return read_letter(raw.encode()).report


def recipient(address, action, status):
    return f"\nFinal-Recipient: rfc822; {address}\nAction: {action}\nStatus: {status}\n"


def test_a_hard_bounce_names_the_recipient_our_mail_and_the_cause():
    fields = recipient("Maria@post.example", "failed", "5.1.1") + "Diagnostic-Code: smtp; 550 No such\n user"
    assert report("delivery-status", fields) == Report(
        False, True, ("maria@post.example",), OURS, "550 No such user"
    )


@pytest.mark.parametrize(
    ("action", "status"), [("delayed", "4.4.1"), ("failed", "4.2.2"), ("delivered", "2.0.0")]
)
def test_other_delivery_reports_are_not_permanent(action, status):
    assert not report("delivery-status", recipient("maria@post.example", action, status)).permanent


def test_only_the_recipients_that_failed_for_good_are_named():
    fields = recipient("jo@post.example", "delayed", "4.4.1") + recipient(
        "al@post.example", "failed", "5.1.1"
    )
    assert report("delivery-status", fields).recipients == ("al@post.example",)


def test_a_complaint_names_who_complained():
    found = report("feedback-report", "Feedback-Type: abuse")
    assert (found.complaint, found.recipients, found.message_ids) == (True, ("maria@post.example",), OURS)


def test_an_authentication_report_is_no_complaint():
    found = report("feedback-report", "Feedback-Type: auth-failure")
    assert (found.complaint, found.permanent) == (False, False)


def test_a_bounce_in_plain_words_is_read_too():
    raw = (
        "From: MAILER-DAEMON@mx.example\nTo: help@tern.example\nSubject: failure notice\n\n"
        f"Mail from help@tern.example to <maria@post.example>:\n550 User unknown\n\nReceived: by mx\n{COPY}"
    )
    assert read_letter(raw.encode()).report == Report(
        False, True, ("maria@post.example",), OURS, "550 User unknown"
    )


@pytest.mark.parametrize(
    ("sender", "body"),
    [
        ("maria@post.example", "My mail to sales@tern.example was undeliverable: 550 5.1.1 user unknown."),
        ("postmaster@bay.example", "My parcel was not delivered."),
    ],
)
def test_a_person_who_writes_about_a_failed_delivery_is_no_report(sender, body):
    assert read_letter(f"From: {sender}\nSubject: Help\n\n{body}".encode()).report is None
