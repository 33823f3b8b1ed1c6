from pathlib import Path

import pytest

from autonomy.offers import general
from autonomy.offers.details import Parties

ANA = Parties(
    "Ana Ruiz",
    "ana@post.example",
    wrote="My son Pedro and I ordered an X200 (order 48213) for 14 January. We live at 12 Mill Lane, Leeds "
    "LS1 4AB. Are you open on 25 December?\n\nThanks,\nAna\n07700 900123",
    business="Tern Kayaks\nhelp@tern.example\nThe Tern team",
)


def labelled(sign):
    lines = Path(__file__).with_name("sentences.txt").read_text().splitlines()
    return [line[2:] for line in lines if line.startswith(f"{sign} ")]


def test_nothing_about_one_customer_is_kept():
    assert [one for one in labelled("-") if general.statement(one, ANA)] == []


def test_what_holds_for_anybody_is_kept_without_the_customer():
    cases = [(one.split(" => ")[0], one.split(" => ")[-1]) for one in labelled("+")]
    assert [(kept, said) for said, left in cases if (kept := general.statement(said, ANA)) != left] == []


@pytest.mark.parametrize(
    ("asked", "put"),
    [
        ("Can I change my address?", "Can I change my address?"),
        ("I am Ana from Leeds, do you hire out dry suits?", "Do you hire out dry suits?"),
        ("Can I get a VAT invoice for order 48213?", "Can I get a VAT invoice?"),
        ("Can my son Pedro come on a tour?", "Can my son come on a tour?"),
        ("Are you open on 25 December?", "Are you open on 25 December?"),
        ("Do you deliver to 12 Mill Lane?", ""),
        ("Can you ring 07700 900123?", ""),
        ("Where is my parcel?", ""),
    ],
)
def test_a_question_is_put_as_anybody_might_or_left_out(asked, put):
    assert general.question(asked, ANA) == put
