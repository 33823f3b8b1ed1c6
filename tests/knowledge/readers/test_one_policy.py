"""One policy, saved in every format."""

import pytest

from assistant.onboarding.trying import answer
from autonomy.gates import Code
from connect_site.workspaces.models import Workspace
from knowledge import sources
from knowledge.readers import read_file, text_of
from mail.models import Mailbox
from tests.knowledge.readers.making import saved

OTHERS = ["policy.txt", "policy.html", "policy.csv", "policy.pdf", "policy.docx", "policy.xlsx"]
ANSWERS = {
    "How long do I have to return a kayak?": "within 30 days of delivery",
    "How long does delivery to France take?": "6 working days",
    "How long is the warranty on paddles?": "2-year warranty",
    "How do I send a kayak back?": "Wrap the hull",
}
UNKNOWN = "Do you run guided moonlight tours of the estuary?"


@pytest.mark.parametrize("name", [*OTHERS, "read-only.pdf"])
def test_every_format_gives_the_same_outline_whatever_the_case_of_its_name(name):
    assert read_file(name.upper(), saved(name)) == read_file("policy.md", saved("policy.md"))


def test_the_outline_keeps_the_table():
    assert "| Norway | 9 working days | £1,045.00 |" in text_of("policy.md", saved("policy.md"))


def test_every_format_gives_the_same_answers(db):
    expected = replies("policy.md")
    for question, words in ANSWERS.items():
        text, hold = expected[question]
        assert (words in text, hold) == (True, Code.CHANNEL_OFF), text
    assert expected[UNKNOWN][1] != Code.CHANNEL_OFF
    for name in OTHERS:
        assert replies(name) == expected, name


def replies(name):
    workspace = Workspace.objects.create(name="Tern Kayaks", slug=name.replace(".", "-"))
    sources.add_file(workspace, name, saved(name))
    outcomes = {question: answer(Mailbox(workspace=workspace), question) for question in [*ANSWERS, UNKNOWN]}
    return {question: (outcome.case.text, outcome.hold.code) for question, outcome in outcomes.items()}
