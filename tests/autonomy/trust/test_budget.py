from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from assistant.onboarding.trying import answer
from autonomy import drafts, outbox
from autonomy.gates import first_hold
from autonomy.models import Policy
from autonomy.notices import finding
from autonomy.trust import budget, rates
from mail.terms import State
from tests.support.desk import QUESTION, fresh, hold_codes
from tests.support.mailroom import text_of
from tests.support.model import Raw
from tests.support.trials import drafted, gated, reviewed, set_policy
from tests.support.visiting import admin_url, as_user, words

ENOUGH = rates.reviews_needed(0, 0, 0.05)
WAITING = "Auto-send is waiting for more reviews"
STOPPED = "Auto-send has stopped - spot checks found too many errors"
WHY = "Staff corrected or discarded 4 of the last 4 spot checks, too many for an error budget of 5%."


@pytest.fixture
def earned(workspace):
    set_policy(workspace, auto_send_email=True, error_budget=5)
    reviewed(workspace, ENOUGH)
    return workspace


@pytest.fixture
def draw(monkeypatch):
    return lambda number: monkeypatch.setattr(budget.secrets, "randbelow", lambda _: number)


def verdict(workspace, writer="built-in", **change):
    hold = budget.hold_for(set_policy(workspace, **change), writer)
    return hold.reason if hold else "goes"


def fail_spot_checks(workspace, by, count=4):
    checks = [drafted(workspace, drawn=True) for _ in range(count)]
    for check in checks:
        drafts.discard(check, by=by)
    return checks


def test_auto_send_starts_with_the_review_that_earns_it(desk, staff, manager, draw):
    draw(10)
    set_policy(desk.workspace, error_budget=5)
    reviewed(desk.workspace, ENOUGH - 1)
    draft = desk.held(QUESTION)
    assert (draft.code, draft.writer) == ("not_earned", "built-in")
    page = words(as_user(manager).get(draft.get_absolute_url()))
    assert "It takes 1 more review without an error" in page
    assert "See the reviews" in page
    drafts.release(draft, by=staff)
    assert verdict(desk.workspace) == "goes"
    drafts.undo(draft, by=staff)
    assert verdict(desk.workspace) == WAITING
    drafts.release(draft, by=staff)
    assert desk.mail(sender="bo@post.example").state == State.ANSWERED_AUTOMATICALLY


def test_a_drawn_mail_stays_held_and_counts_once_and_a_rehearsal_is_never_drawn(desk, earned, staff, draw):
    draw(9)
    with CaptureQueriesContext(connection) as queries:
        assert answer(desk.mailbox, QUESTION).hold is None
    assert not [
        one for one in queries if one["sql"].startswith(("INSERT", "UPDATE")) and "autonomy" in one["sql"]
    ]
    message = desk.mail()
    assert hold_codes(message) == ["spot_check"]
    draw(99)
    for _ in range(2):
        as_user(staff).post(reverse("thread-redraft", args=[message.thread_id]))
        desk.run()
    assert (message.drafts.count(), hold_codes(message), desk.sent) == (3, ["turned_down"], [])
    assert message.drafts.filter(trial__isnull=False).count() == 1


def test_words_that_a_person_turned_down_do_not_leave_once_auto_send_is_on(desk, staff):
    desk.policy(auto_send_email=False)
    message = desk.mail()
    desk.policy(auto_send_email=True)
    drafts.turn_down(message.thread, by=staff)
    desk.run()
    assert (hold_codes(message), desk.sent) == (["turned_down"], [])


def test_about_the_chosen_share_is_drawn_and_none_without_a_budget(earned):
    thread = drafted(earned).thread
    results = gated(set_policy(earned, spot_checks=30))[1]
    assert 30 < sum(bool(first_hold(budget.spot_checked(results, thread))) for _ in range(250)) < 125
    set_policy(earned, error_budget=None)
    assert not any(first_hold(budget.spot_checked(results, thread)) for _ in range(50))


def test_a_stop_holds_the_outbox_says_why_and_tells_managers_once(desk, earned, staff, manager, monkeypatch):
    queued = drafted(earned)
    outbox.put(queued, queued.latest(), by=None)
    queued.messages.add(message := desk.take(QUESTION))
    type(message).objects.filter(pk=message.pk).update(state=State.DISCARDED)
    fail_spot_checks(earned, staff)
    desk.run()
    assert (fresh(queued).status, fresh(queued).reason, desk.sent) == ("held", STOPPED, [])
    assert WHY in budget.hold_for(Policy.of(earned), "built-in").detail
    page = words(as_user(manager).get(admin_url("autonomy_policy_changelist"), follow=True))
    assert f"{WHY} Drafts are held, and a new count has begun. It takes {ENOUGH} more reviews" in page

    monkeypatch.setattr(finding, "STOPPED_FOR", timedelta())
    for _ in range(2):
        finding.sweep()
        desk.run()
    [notice] = desk.sent
    assert (notice["To"], notice["Subject"]) == (manager.email, "Tern Kayaks: 1 stop of auto-send")
    assert WHY in text_of(notice)


def test_no_setting_lifts_a_stop_and_only_new_drafts_earn_it_again(earned, staff):
    before = timezone.now()
    fail_spot_checks(earned, staff)
    for change in ({"threshold": 90}, {"error_budget": 25}, {"auto_send_form": True}):
        assert verdict(earned, **change) == STOPPED
    assert verdict(earned, error_budget=None) == "goes"
    assert verdict(earned, error_budget=5) == STOPPED
    reviewed(earned, ENOUGH, drafted_at=before)
    reviewed(earned, ENOUGH - 1)
    assert verdict(earned) == STOPPED
    reviewed(earned, 1)
    assert verdict(earned) == "goes"


def test_spot_checks_read_while_the_budget_is_lifted_still_stop_it(earned, staff):
    reviewed(earned, 2000)
    set_policy(earned, error_budget=None)
    fail_spot_checks(earned, staff)
    assert verdict(earned, error_budget=5) == STOPPED


def test_undoing_the_discard_that_stopped_it_starts_it_again(earned, staff):
    checks = fail_spot_checks(earned, staff)
    assert verdict(earned) == STOPPED
    drafts.undo(checks[-1], by=staff)
    assert verdict(earned) == "goes"


def test_once_earned_only_spot_checks_can_stop_it(earned):
    reviewed(earned, 20, "corrected")
    assert verdict(earned) == "goes"
    assert verdict(earned, error_budget=6) == "goes"
    assert verdict(earned, error_budget=5) == WAITING


@pytest.mark.parametrize(
    "change",
    [
        {"threshold": 60},
        {"threshold": 96},
        {"error_budget": 4},
        {"auto_send_form": True},
        {"writer": "another-model"},
    ],
)
def test_what_was_earned_does_not_cover_other_drafts_or_a_smaller_budget(earned, change):
    reviewed(earned, 10, "corrected", confidence=60)
    reviewed(earned, 10, "corrected", channel="form")
    assert verdict(earned) == "goes"
    assert verdict(earned, **change) == WAITING


def test_reviews_earn_nothing_for_another_workspace(earned, other_workspace):
    assert verdict(other_workspace, auto_send_email=True, error_budget=5) == WAITING


def test_a_fallback_draft_leaves_the_models_count_alone(desk, model, staff):
    set_policy(desk.workspace, error_budget=5)
    reviewed(desk.workspace, ENOUGH, writer="scripted")
    model.says(Raw({"error": "down"}, 400))
    draft = desk.held(QUESTION)
    assert draft.code == "model_failed"
    drafts.discard(draft, by=staff)
    assert verdict(desk.workspace, "scripted") == "goes"


def test_a_mail_costs_one_query_and_none_without_a_budget(earned, django_assert_num_queries):
    policy = Policy.of(earned)
    with django_assert_num_queries(1):
        assert budget.hold_for(policy, "built-in") is None
        policy.error_budget = None
        assert budget.hold_for(policy, "another-model") is None
