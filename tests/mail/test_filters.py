from dataclasses import replace

import pytest

from mail.filters import Rules, mask_codes, screen, screening
from mail.reading import read_letter

RULES = Rules(own_addresses=frozenset({"Help@tern.example"}))


def letter(sender="maria@post.example", subject="Paddle", body="Is it in stock?", headers=""):
    return read_letter(f"From: {sender}\nSubject: {subject}\n{headers}\n{body}".encode())


CODE = letter("Keyly <id@keyly.example>", "Sign in", "Your code is 482913. It expires in 10 minutes.")
ALERT = letter("team@keyly.example", "Notice", "New sign-in to your account. If this wasn't you, act now.")
BANK = letter("Bay Bank <service@baybank.example>", "May", "Your statement is ready in online banking.")


def test_our_own_mail_is_dropped_unless_it_relays_a_customer():
    assert screen(letter("help@tern.example"), RULES).code == "self_send"
    assert screen(letter("help@tern.example", headers="Reply-To: maria@post.example\n"), RULES) is None


@pytest.mark.parametrize(
    ("setting", "entry", "dropped", "kept"),
    [
        ("excluded_domains", "Law.example", letter("a@mx.law.example"), letter("a@outlaw.example")),
        ("excluded_addresses", "jo@post.example", letter("jo+x@post.example"), letter("mojo@post.example")),
        ("excluded_keywords", "tax", letter(subject="TAX return"), letter(subject="Taxi", body="Any tax?")),
    ],
)
def test_an_exclusion_drops_privately_and_only_what_it_names(setting, entry, dropped, kept):
    rules = replace(RULES, **{setting: frozenset({entry})})
    drop = screen(dropped, rules)
    assert (drop.code, drop.private) == ("privacy", True)
    assert screen(kept, rules) is None


@pytest.mark.parametrize(
    ("notice", "preset"), [(CODE, "security_preset"), (ALERT, "security_preset"), (BANK, "banking_preset")]
)
def test_codes_alerts_and_bank_notices_are_private_while_their_preset_is_on(notice, preset):
    drop = screen(notice, RULES)
    assert (drop.code, drop.private) == ("security", True)
    without = screen(notice, replace(RULES, **{preset: False}))
    assert without is None or not without.private


@pytest.mark.parametrize(
    ("sender", "subject", "body"),
    [
        ("maria@post.example", "Your verification code", "My code 482913 expired. How do I get another?"),
        ("security@bay.example", "Verification code", "Your verification code never arrives. Account 88123."),
        ("info@bay.example", "Password reset", "Your password reset link doesn't work."),
        ("Pat Banks <pat@post.example>", "Deposit", "Sent your deposit by bank transfer."),
        ("Pat <pat@baybank.example>", "Statement", "Please send your statement for March."),
        ("no-reply@stripe.com", "A payment was disputed", "Your payout is on hold. Respond by 3 May."),
        ("maria@post.example", "Away", "I'm away until May. In the meantime call Jo about the delivery."),
        ("maria@post.example", "Re: Out of office", "Thanks for your email. I'm away too, so is June fine?"),
        ("maria@post.example", "Auto: renewal", "Turn it off please."),
        ("maria@post.example", "Re: Reader", "Thanks for your email. It no longer works, not reading cards."),
        ("maria@post.example", "Re: Paddle", "This is an automated response. I want a human."),
        ("maria@post.example", "Re: Holiday hours", "Thanks for your email. I'm away then, so June it is."),
        ("admin@bay.example", "Bug", "The message could not be sent after upgrading to 5.2.1."),
    ],
)
def test_a_customer_who_uses_a_machines_words_is_a_customer(sender, subject, body):
    assert screen(letter(sender, subject, body), RULES) is None


@pytest.mark.parametrize(
    "mail",
    [
        letter(headers="Auto-Submitted: auto-replied\n"),
        letter(headers="X-Autoreply: yes\n"),
        letter(subject="Automatische Antwort: Paddle", body="Bis Montag."),
        letter(
            subject="Re: Paddle", body="Thank you for your email. I am on leave and will reply on my return."
        ),
        letter("MAILER-DAEMON", "Undeliverable", "550 No such user"),
        letter("crew-owner@lists.example", "Paddle", "Your post to Crew was rejected."),
        letter(headers="Content-Type: multipart/report; report-type=disposition-notification\n"),
    ],
)
def test_machines_are_dropped_even_in_a_thread_that_we_answered(mail):
    drop = screen(mail, RULES, in_answered_thread=True)
    assert (drop.code, drop.private) == ("machine", False)


def test_the_first_filter_that_objects_gives_the_reason():
    rules = replace(RULES, excluded_domains=frozenset({"keyly.example"}))
    assert screen(CODE, rules).code == "privacy"


def test_a_filter_that_raises_lets_the_mail_go_on_to_the_next(monkeypatch):
    def broken(case):
        raise RuntimeError

    monkeypatch.setattr(screening, "FILTERS", (broken, *screening.FILTERS))
    assert screen(letter(), RULES) is None
    assert screen(CODE, RULES).code == "security"


def test_an_unreadable_mail_meets_only_the_self_send_and_privacy_filters():
    unread = replace(CODE, fault="Too large")
    assert screen(unread, RULES) is None
    assert screen(unread, replace(RULES, excluded_domains=frozenset({"keyly.example"}))).code == "privacy"


@pytest.mark.parametrize("code", ["482913", "482 913", "G-482913", "7KQ2XP", "4829 1377", "ABC-DEF"])
def test_codes_are_masked_in_a_subject(code):
    masked = mask_codes(f"{code} is your Keyly code")
    assert masked.lstrip("• ") == "is your Keyly code"
