import re

import pytest
from django_q.models import OrmQ
from lxml import html

from autonomy.gates.order import GATES
from autonomy.models import Decision, Draft
from connect_site.ai.models import Usage
from knowledge import sources
from knowledge.models import Gap
from mail.models import Contact, Mailbox, Message, Thread
from memory.models import Memory, Tier
from tests.support.desk import ANGRY, ANSWER, KNOWLEDGE, QUESTION, UNKNOWN
from tests.support.model import reply


@pytest.fixture
def ask(client, staff):
    """Tries a question, and gives a function that reads the words at a path in the page."""
    client.force_login(staff)

    def ask(question, **fields):
        response = client.post("/try/", {"question": question, **fields})
        assert response.status_code == 200
        page = html.fromstring(response.text)
        return lambda path="": [" ".join(one.text_content().split()) for one in page.xpath(f"//main{path}")]

    return ask


def verdict(page):
    return page("//p[@role='status']")[0]


def test_before_any_mailbox_it_shows_the_facts_the_draft_and_every_gate(ask, workspace):
    sources.add_text(workspace, "Tern Kayaks", KNOWLEDGE)

    page = ask(QUESTION)

    assert verdict(page).startswith("This reply is good enough to send.")
    assert page("//li[@class='supported']//p") == [ANSWER, "From Tern Kayaks"]
    [found] = page("//div[@class='trial-finding']")
    assert f"{ANSWER} Answers it" in found
    assert int(re.search(r"Match (\d+)%", found)[1]) >= 80
    assert page("//table//th") == [gate.title for gate in GATES]
    assert page("//td[@class='state-held']") == ["Auto-send is off for this channel"]


@pytest.mark.parametrize(
    ("question", "said"),
    [
        (QUESTION, "would be sent automatically"),
        (UNKNOWN, "below the 80% threshold"),
        (ANGRY, "Escalated to you for human review (negative sentiment)"),
        ("Thanks!", "Connect would write no draft"),
    ],
)
def test_it_says_what_would_happen_and_nothing_does(ask, desk, question, said):
    queued = OrmQ.objects.count()

    assert said in verdict(ask(question))

    assert [kept for kept in (Message, Thread, Contact, Draft, Decision, Gap) if kept.objects.exists()] == []
    assert (OrmQ.objects.count(), desk.sent) == (queued, [])


def test_the_chosen_mailboxs_memory_applies(ask, desk, workspace):
    sales = Mailbox.objects.create(workspace=workspace, address="sales@tern.example")
    Memory.objects.create(workspace=workspace, tier=Tier.MAILBOX, mailbox=sales, key="away", tags=["block"])

    assert "Blocked by the memory “away”" in verdict(ask(QUESTION, mailbox=sales.pk))
    assert "sent automatically" in verdict(ask(QUESTION, mailbox=desk.mailbox.pk))


def test_another_workspaces_mailbox_and_knowledge_are_out_of_reach(ask, workspace, other_workspace):
    sources.add_text(other_workspace, "Theirs", KNOWLEDGE)
    theirs = Mailbox.objects.create(workspace=other_workspace, address="help@other.example")
    ours, _ = (Mailbox.objects.create(workspace=workspace, address=f"{n}@tern.example") for n in "ab")

    assert "Select a valid choice" in ask(QUESTION, mailbox=theirs.pk)()[0]
    [page] = ask(QUESTION, mailbox=ours.pk)()
    assert "no knowledge yet" in page
    assert ANSWER not in page


def test_a_chat_models_invention_is_marked_as_text_and_its_call_is_metered(ask, desk, model):
    invention = "Paddles have a <b>9-year</b> warranty."
    model.says(lambda prompt: reply("Hello,", invention))

    page = ask(QUESTION)

    assert "would be held" in verdict(page)
    assert page("//li[@class='unsupported']//p")[0] == invention
    assert Usage.objects.filter(purpose="draft").count() == 1


@pytest.mark.parametrize(
    ("question", "fault"),
    [(" ", "required"), ("Why? " * 1001, "at most 5000"), ("Why\0?", "Null characters")],
)
def test_a_question_that_cannot_be_tried_is_kept_and_its_fault_named(ask, question, fault):
    page = ask(question)

    assert fault in page("//p[@class='fault']")[0]
    assert page("//textarea")[0][:3] == question.strip()[:3]
