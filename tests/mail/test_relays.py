import pytest

from mail.filters import Origin, Rules, origin, screen
from mail.reading import Address, read_letter

RULES = Rules(
    own_addresses=frozenset({"help@tern.example", "tern@gmail.com"}), relays=frozenset({"desk.example"})
)
MARIA = Address("maria@post.example", "Maria")
FORWARD = "Yours.\n\nBegin forwarded message:\n\nFrom: Maria <maria@post.example>\n\nThe hatch leaks."


def letter(sender, headers="", body="The hatch leaks."):
    return read_letter(f"From: {sender}\nSubject: Hatch\n{headers}\n{body}".encode())


@pytest.mark.parametrize(
    ("sender", "headers"),
    [
        ("help@tern.example", ""),
        ("wordpress@tern.example", ""),
        ("agent@eu.desk.example", ""),
        ("Tern <mailer@shops.example>", "Auto-Submitted: auto-generated\n"),
        ("no-reply@sites.example", "Precedence: bulk\n"),
        ("'Maria' via Crew <crew@groups.example>", "List-Id: <crew.groups.example>\nPrecedence: list\n"),
    ],
)
def test_mail_through_a_relay_is_from_the_customer_in_reply_to(sender, headers):
    mail = letter(sender, f"Reply-To: Maria <maria@post.example>\n{headers}")
    assert origin(mail, RULES) == Origin(MARIA, relayed=True)
    assert screen(mail, RULES) is None


@pytest.mark.parametrize(
    ("sender", "headers"),
    [
        ("jo@post.example", "Reply-To: someone@else.example\n"),
        ("no-reply@mail.shop.example", "Reply-To: jo@shop.example\n"),
        ("news@sender.example", "Reply-To: jo@shop.example\nList-Unsubscribe: <mailto:off@sender.example>\n"),
        ("jo@post.example", "Reply-To: crew@groups.example\nList-Post: <mailto:crew@groups.example>\n"),
        ("help@tern.example", "Reply-To: tern@gmail.com\n"),
        ("agent@desk.example", ""),
    ],
)
def test_any_other_reply_to_does_not_change_the_customer(sender, headers):
    assert origin(letter(sender, headers), RULES) == Origin(Address(sender))


def test_a_colleagues_forward_is_from_the_first_sender():
    assert origin(letter("sam@tern.example", body=FORWARD), RULES) == Origin(MARIA, forwarded=True)


@pytest.mark.parametrize("sender", ["jo@post.example", "stranger@gmail.com"])
def test_anyone_elses_forward_is_their_own(sender):
    assert origin(letter(sender, body=FORWARD), RULES) == Origin(Address(sender))
