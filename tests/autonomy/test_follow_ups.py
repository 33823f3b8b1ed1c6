import pytest
from django.db.models.functions import Now

from autonomy import drafts, follow_ups, reminders
from autonomy.models import Draft, FollowUp
from mail.models import Call
from mail.terms import Stage, State
from tests.support.desk import ANSWER, QUESTION, fresh
from tests.support.model import reply

PROMISE = "We will post you a new paddle by Friday."


def test_owning_a_promise_lifts_that_hold(desk, model, staff):
    model.says(reply(ANSWER, PROMISE))
    draft = desk.held(QUESTION)
    assert draft.code == "promise"
    follow_up = follow_ups.add(draft.thread, PROMISE, owner=staff)
    assert follow_up.due_at.weekday() == 4
    assert (fresh(draft).holds, fresh(draft).code, fresh(draft.thread).code) == ([], "ready", "ready")
    drafts.release(draft, by=staff)
    desk.run_later()
    assert FollowUp.objects.get() == follow_up


def test_owning_a_promise_lifts_no_other_hold(desk, model, staff):
    model.says(reply(ANSWER, PROMISE, "Every paddle is made of gold."))
    draft = desk.held(QUESTION)
    follow_ups.add(draft.thread, PROMISE, owner=staff)
    assert fresh(draft).reason == "Unsupported sentence: “Every paddle is made of gold.”"


@pytest.fixture
def follow_up(desk, staff):
    return follow_ups.add(desk.mail().thread, "We will send the paddle within 3 days.", owner=staff)


def fall_due(desk):
    FollowUp.objects.update(due_at=Now())
    for _ in range(2):
        reminders.sweep()
        desk.run()
    return Draft.objects.get(purpose=Draft.Purpose.FOLLOW_UP)


def test_a_follow_up_that_falls_due_offers_one_held_draft_and_sending_it_closes_it(desk, follow_up, staff):
    reminders.draft_due()
    assert (fresh(follow_up.thread).stage, Draft.objects.count()) == (Stage.WAITING, 1)

    draft = fall_due(desk)
    assert (draft.status, fresh(draft.thread).state, len(desk.sent)) == (Draft.Status.HELD, State.HELD, 1)
    assert follow_up.promise in draft.latest().text
    drafts.release(draft, by=staff)
    desk.run_later()
    assert desk.sent[1]["In-Reply-To"] == desk.sent[0]["Message-ID"]
    assert fresh(follow_up).done_at
    assert fresh(draft.thread).stage == Stage.RESOLVED


def test_the_offered_draft_passes_the_call_notes_gate(desk, follow_up):
    notes = "Told her we will send the paddle within 21 days."
    Call.objects.create(workspace=desk.workspace, contact=follow_up.thread.contact, notes=notes)
    assert fall_due(desk).reason == "Needs review - contradicts call"


def test_finishing_a_follow_up_withdraws_its_draft_and_resolves_the_thread(desk, follow_up, staff):
    draft = fall_due(desk)
    follow_ups.finish(follow_up, by=staff)
    assert (fresh(draft).status, fresh(draft.thread).stage) == (Draft.Status.WITHDRAWN, Stage.RESOLVED)
    assert draft.decisions.get(outcome="withdrawn").code == "follow_up_done"
