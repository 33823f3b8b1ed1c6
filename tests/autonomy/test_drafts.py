from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from django.db import connection

from autonomy import drafts
from autonomy.follow_ups import due_time
from autonomy.models import Draft, FollowUp
from connect_site.errors import Refused
from knowledge import facts, sources
from mail.contacting import restrict
from mail.models import Restriction
from mail.terms import Automation, Stage, State
from tests.support.desk import ANSWER, QUESTION, fresh
from tests.support.mailroom import CUSTOMER, text_of


@pytest.fixture
def draft(desk):
    desk.policy(auto_send_email=False)
    return desk.held(QUESTION)


def test_a_draft_sent_as_it_stands_leaves_automation_on(desk, draft, staff):
    drafts.release(draft, by=staff)
    desk.run_later()
    assert text_of(desk.sent[0]).endswith(f"{ANSWER}\n\nThe Tern team")
    assert desk.sent[0]["Auto-Submitted"] is None
    thread = fresh(draft.thread)
    assert (thread.state, thread.stage, thread.automation) == (State.ANSWERED_BY_PERSON, "resolved", "on")


def test_an_edit_is_traced_as_a_warning_and_takes_the_thread_over(desk, draft, staff):
    revision = drafts.edit(draft, f"{ANSWER}\r\nKayaks have a 9-year warranty.", by=staff)
    assert [sentence.verdict for sentence in revision.sentences.all()] == ["supported", "unsupported"]
    drafts.release(draft, by=staff)
    desk.run_later()
    assert "9-year" in text_of(desk.sent[0])
    assert fresh(draft.thread).automation == Automation.TAKEN_OVER


def test_a_citation_keeps_the_version_that_it_used(desk, draft):
    facts.correct(desk.source.facts.get(text=ANSWER), "Paddles have a 1-year warranty.", by=None)
    assert draft.latest().sentences.get(text=ANSWER).citations.get().version.text == ANSWER


@pytest.mark.django_db(transaction=True)
def test_two_people_who_send_at_once_send_one_reply(desk, draft, staff, manager):
    def send(user):
        try:
            drafts.release(Draft.objects.get(pk=draft.pk), by=user)
        except Refused as refusal:
            return str(refusal)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(send, [staff, manager]))
    desk.run_later()
    assert results in ([None, "Already sent by Sam."], ["Already sent by Mel.", None])
    assert len(desk.sent) == 1


def test_a_discarded_draft_cannot_be_sent(desk, draft, staff, manager):
    drafts.discard(draft, by=staff)
    with pytest.raises(Refused, match="Already discarded by Sam"):
        drafts.release(draft, by=manager)
    assert fresh(draft.thread).state == State.DISCARDED


@pytest.mark.parametrize("kind", [Restriction.Kind.DO_NOT_CONTACT, Restriction.Kind.SUPPRESSED])
def test_a_person_cannot_write_to_somebody_who_may_not_be_contacted(desk, draft, staff, kind):
    restrict(desk.workspace, CUSTOMER, kind, "")
    with pytest.raises(Refused, match="nothing was sent"):
        drafts.release(draft, by=staff)
    assert fresh(draft).status == Draft.Status.HELD


def test_a_person_may_answer_what_an_unsubscribed_contact_asked(desk, draft, staff):
    restrict(desk.workspace, CUSTOMER, Restriction.Kind.UNSUBSCRIBED, "")
    drafts.release(draft, by=staff)
    desk.run_later()
    assert len(desk.sent) == 1


@pytest.mark.parametrize(("text", "words"), [(" \n", "empty"), ("a" * 20_001, "20,000 characters")])
def test_an_empty_or_oversized_reply_is_refused(draft, staff, text, words):
    with pytest.raises(Refused, match=words):
        drafts.release(draft, by=staff, revision=drafts.edit(draft, text, by=staff))


def test_whoever_sends_a_promise_owns_it_and_the_thread_stays_unresolved(desk, draft, staff):
    drafts.edit(draft, "I will send you a new paddle by Friday.", by=staff)
    drafts.release(draft, by=staff)
    desk.run_later()
    follow_up = FollowUp.objects.get()
    assert (follow_up.owner, follow_up.due_at.weekday()) == (staff, 4)
    assert fresh(draft.thread).stage == Stage.WAITING


@pytest.mark.parametrize(
    ("promise", "day"),
    [
        ("by Tuesday", 9),
        ("today", 5),
        ("tomorrow", 6),
        ("within 10 days", 15),
        ("within 3 working days", 10),
        ("in 6 business days", 15),
        ("on Friday", 12),
        ("soon", 8),
    ],
)
def test_a_promise_is_due_on_the_day_that_it_names(promise, day):
    friday = datetime(2026, 6, 5, 9, tzinfo=UTC)
    assert due_time(f"We will ring {promise}.", friday) == datetime(2026, 6, day, 17, tzinfo=UTC)


def test_a_failed_reply_can_be_sent_again_by_a_person(desk, mailroom, staff):
    mailroom.data_answers = ["554 Rejected"]
    message = desk.mail()
    again = drafts.begin(message.thread, by=staff)
    assert ANSWER in again.latest().text
    drafts.release(again, by=staff)
    desk.run_later()
    assert (fresh(message).state, len(desk.sent)) == (State.ANSWERED_BY_PERSON, 1)


def test_drafting_again_uses_new_knowledge(desk, staff):
    held = desk.held("Do you sell dry bags?")
    sources.add_answer(desk.workspace, "Do you sell dry bags?", "We sell dry bags in three sizes.")
    drafts.redraft(held.thread, by=staff)
    desk.run()
    assert fresh(held).status == Draft.Status.WITHDRAWN
    assert "three sizes" in text_of(desk.sent[0])
