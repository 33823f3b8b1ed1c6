"""Each kind of question, on a small workspace. A table's rows share it, since building it is slow."""

import re
from datetime import date, timedelta

import pytest
from django.utils import timezone

from assistant.chat.markdown import links_in
from autonomy import follow_ups
from autonomy.models import FollowUp
from mail.models import Call, Contact, Restriction
from memory.models import Memory, Tier
from tests.benchmarks.assistant_questions.marking import converse
from tests.support.desk import ANGRY, ANSWER, UNKNOWN

pytestmark = pytest.mark.django_db(transaction=True)  # A tool's transaction is read-only.


@pytest.fixture
def threads(desk, staff):
    will = desk.mail(
        ANGRY, subject="Leaking *hull* [x](/admin/)", sender="Will Penn <will@post.example>"
    ).thread
    thea = desk.mail(UNKNOWN, subject="Moonlight", sender="Thea Ruiz <thea@post.example>").thread
    ana = desk.mail(subject="Paddles").thread
    follow_ups.add(will, "Send a patch kit.", owner=staff, due_at=timezone.now() - timedelta(days=2))
    follow_ups.add(thea, "Ask the guide.", owner=staff, due_at=timezone.now() + timedelta(days=2))
    own = {"workspace": desk.workspace}
    Call.objects.create(**own, contact=will.contact, notes="He paddles on Sundays.", by=staff)
    Restriction.objects.create(**own, address=thea.contact.address)
    Memory.objects.create(**own, tier=Tier.CONTACT, contact=ana.contact, key="name", text="Goes by Annie.")
    return {"will": will, "thea": thea, "ana": ana}


@pytest.fixture
def ask(workspace, staff, threads):
    return lambda *questions, **shown: converse(workspace, questions, by=staff.email, **shown)


def misses(ask, rows, *, unsure=False):
    replies = {questions: ask(*questions.split(" > ")) for questions in rows}
    return {
        questions: reply.words
        for questions, reply in replies.items()
        if reply.unsure != unsure or rows[questions] not in reply.words
    }


def test_it_answers_each_kind_of_question(ask):
    assert not misses(ask, {
        "why was Will's mail held?": "negative sentiment",
        "how come the moonlight one wasn't sent": "below the 80% threshold",
        "what did we promise thea": "Ask the guide.",
        "what did Ana ask": "warranty on paddles",
        "what did we tell ana@post.example": ANSWER,
        "summarise Penn": "He paddles on Sundays.",
        "can we email Thea?": "No, Thea Ruiz may not",
        "is Ana on the do-not-contact list?": "No, Ana Ruiz has no do-not-contact entry",
        "what do we remember about Ana": "Goes by Annie.",
        "how many mails today": "3 mails received today",
        "how many replies did we send in the past 3 days": "1 mail sent",
        "how many threads are not held": "1 thread not held",
        "which of my follow-ups are overdue": "1 overdue follow-up owned by you",
        "escalations by mailbox": "| help@tern.example | 1 |",
        "newest mail": "Ana Ruiz: Paddles",
        "what needs attention?": "2 threads waiting for a person",
        "what is our returns policy": "within 30 days",
        "what can you do?": "You can ask me",
    })  # fmt: skip


def test_a_follow_on_changes_one_thing_in_the_previous_question(ask):
    assert not misses(ask, {
        "how many escalations today > and the day before?": "No escalations on",
        "how many mails today > by state?": "| Held | 2 |",
        "how many mails today > how many of those are held": "2 held mails today",
        "what did we promise Thea > what about Will?": "Send a patch kit.",
        "newest escalation > why?": "negative sentiment",
        "what did Ruiz ask > thea": "moonlight tours",
    })  # fmt: skip


def test_talk_around_a_question_is_left_out_unless_it_changes_the_question(ask, threads):
    assert not misses(ask, {
        "Thea is chasing her booking. What did we promise her?": "Ask the guide.",
        "Give me a recap on Penn before I ring him": "He paddles on Sundays.",
        "For the board pack I need the number of escalations": "1 escalation",
        "Ana isn't new any more, change her to qualified": "Here is the change for Ana Ruiz",
        "how many mails today, just held ones": "2 drafts held for a person today",
        "how many threads are unassigned > and mine?": "No threads owned by you",
    })  # fmt: skip
    assert ask("How many mails today? I only care about the sarcastic ones").unsure
    assert ask("Zebedee is on the phone. What did we promise him?", screen=threads["will"]).unsure


def test_what_it_cannot_account_for_makes_it_unsure(ask):
    assert not misses(ask, {
        "how many sarcastic mails today": "sarcastic",
        "how many mails were not from Ana": "not",
        "how many mails before 9am": "9am",
        "what did Ruiz ask": "More than one contact",
        "what did we promise Zebedee": "Zebedee",
        "why was this held": "Which contact or thread",
        "do we hire out wetsuits": "Knowledge has no answer",
        "how much did the AI cost": "Only a manager",
        "why " * 200: "more than I can read",
    }, unsure=True)  # fmt: skip


def test_a_pin_saves_the_search_and_a_name_wins_over_it(ask, threads):
    pinned = ask("why was this held?", pin=threads["thea"], screen=threads["will"])
    assert pinned.tools == ["explain_decision"]
    assert "Moonlight" in pinned.words
    assert "patch kit" in ask("what did we promise Will?", pin=threads["thea"]).words


def test_a_subject_stays_text(ask, threads):
    assert links_in(ask("list the escalations").text) == [threads["will"].get_absolute_url()]


def test_a_change_is_only_proposed_and_three_are_refused(ask):
    for question, tool in {
        "remember that Ana likes blue boats": "remember",
        "remind me to ring Thea tomorrow": "add_follow_up",
        "redraft Thea's reply to be more formal": "give_guidance",
        "draft a reply to Thea saying we will ask": "draft_reply",
        "mark Ana as qualified": "set_lead_status",
        "add a fact: We close at noon on Sundays.": "add_fact",
    }.items():
        assert [name for name, _ in ask(question).proposals] == [tool], question
    assert (Memory.objects.count(), FollowUp.objects.count()) == (1, 2)
    assert not Contact.objects.filter(lead="qualified").exists()
    for question in (
        "send the draft to Thea",
        "give Ana a discount",
        "take Thea off the do not contact list",
    ):
        reply = ask(question)
        assert reply.words.startswith("I cannot")
        assert not reply.proposals


def test_one_of_two_namesakes_can_be_chosen_by_its_place(desk, ask):
    desk.mail(subject="Oars", sender="Will Penn <penn@other.example>")
    assert "Which do you mean?" in ask("How many threads does Will Penn have?").words
    reply = ask("How many threads does Will Penn have?", "the second one")
    assert not reply.unsure
    assert "1 thread" in reply.words


def test_what_it_cannot_do_or_need_not_is_said_plainly(ask):
    assert ask("Never mind").words == "All right."
    assert "I cannot pick those that are not sent" in ask("Which decisions were not sent?").words


def test_the_one_before_a_quarter_is_a_quarter(ask):
    today = timezone.localdate()
    first = date(2000, (today.month - 7) // 3 * 3 % 12 + 1, 1)
    reply = ask("How many threads last quarter?", "and the one before?")
    assert re.search(rf"1 {first:%b}–3[01] {first.replace(month=first.month + 2):%b}", reply.words)
