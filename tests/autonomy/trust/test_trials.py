import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from autonomy import drafts, follow_ups, handling
from autonomy.models.trust import Standing, Trial
from autonomy.trust.edits import outcome_of
from tests.support.desk import ANSWER, QUESTION, fresh
from tests.support.trials import drafted, set_policy
from tests.support.visiting import as_user

RETURNS = "You can return an unused kayak within 30 days of delivery."


def outcomes():
    return list(Trial.objects.filter(counts=True).values_list("outcome", flat=True))


def test_a_rewording_is_told_from_a_correction(desk, staff):
    desk.policy(auto_send_email=False)
    draft = desk.held(f"{QUESTION} Can I return a kayak?")
    written = draft.latest()
    assert ANSWER in written.text
    assert RETURNS in written.text
    edits = {
        (ANSWER, f"\n{ANSWER}  "): "unchanged",
        (ANSWER, "Our paddles come with a two-year warranty."): "reworded",
        (RETURNS, "An unused kayak can be returned within 30 days of delivery."): "reworded",
        (RETURNS, f"{RETURNS}\n\nHave a nice day."): "reworded",
        (ANSWER, "Paddles have a 3-year warranty."): "corrected",
        (ANSWER, "Paddles do not have a 2-year warranty."): "corrected",
        (ANSWER, "Kayaks have a 2-year warranty."): "corrected",
        (ANSWER, "Paddles and kayaks have a 2-year warranty."): "corrected",
        (ANSWER, ""): "corrected",
        (ANSWER, f"{ANSWER} Delivery takes 4 working days."): "corrected",
        (ANSWER, f"{ANSWER} Keep your receipt."): "corrected",
        (ANSWER, f"{ANSWER} I will ring you about it."): "corrected",
        (RETURNS, "You can return a kayak within 30 days of delivery."): "corrected",
        (RETURNS, "You can return an unused kayak within 30 days."): "corrected",
    }
    found = {
        edit: outcome_of(written, drafts.edit(draft, written.text.replace(*edit), by=staff)) for edit in edits
    }
    assert found == edits

    drafts.release(draft, by=staff)
    assert outcomes() == ["corrected"]
    drafts.undo(draft, by=staff)
    assert outcomes() == []
    drafts.edit(draft, written.text, by=staff)
    drafts.release(draft, by=staff)
    assert outcomes() == ["unchanged"]


def test_asking_for_another_draft_is_an_error_but_a_redraft_by_connect_is_not(desk, staff):
    desk.policy(auto_send_email=False)
    thread = desk.held(QUESTION).thread
    drafts.redraft(thread, by=staff)
    desk.run()
    assert outcomes() == []
    as_user(staff).post(reverse("thread-redraft", args=[thread.pk]))
    desk.run()
    assert outcomes() == ["discarded"]
    handling.guide(thread, "Be brief.", by=staff)
    assert outcomes() == ["discarded"] * 2


@pytest.mark.parametrize(
    ("about", "counted"),
    [
        ({}, ["unchanged"]),
        ({"confidence": 60}, ["unchanged"]),
        ({"lead": "lost", "confidence": 90}, ["unchanged"]),
        ({"lead": "lost", "confidence": 89}, []),
        ({"lead": "active_client"}, []),
        ({"model_failure": "The model is down"}, []),
        ({"guided": True}, []),
    ],
)
def test_only_a_draft_that_some_setting_would_have_sent_is_a_trial(workspace, staff, about, counted):
    drafts.release(drafted(workspace, **about), by=staff)
    assert outcomes() == counted


def test_a_draft_whose_promise_was_then_owned_is_no_trial(workspace, staff):
    draft = drafted(workspace, promise=True)
    follow_ups.add(draft.thread, draft.latest().text, owner=staff)
    assert [hold["code"] for hold in fresh(draft).holds] == ["channel_off"]
    drafts.release(fresh(draft), by=staff)
    assert outcomes() == []


def test_with_auto_send_running_an_unsure_draft_counts_only_if_it_was_drawn(workspace, staff):
    set_policy(workspace, auto_send_email=True)
    drafts.release(drafted(workspace, confidence=60), by=staff)
    drafts.discard(drafted(workspace, confidence=60, drawn=True), by=staff)
    assert outcomes() == ["discarded"]


def test_an_attached_file_is_a_correction(workspace, staff):
    draft = drafted(workspace)
    drafts.attach(draft, [SimpleUploadedFile("terms.txt", b"Terms")])
    drafts.release(draft, by=staff)
    assert outcomes() == ["corrected"]


def test_what_is_done_in_bulk_does_not_count_and_a_spot_check_is_not_sent_so(workspace, staff):
    client = as_user(staff)
    sent, resolved, check = drafted(workspace), drafted(workspace), drafted(workspace, drawn=True)
    client.post(reverse("inbox-bulk"), {"do": "stage:resolved", "chosen": [resolved.thread_id]})
    page = client.post(
        reverse("inbox-bulk"), {"do": "send", "chosen": [sent.thread_id, check.thread_id]}, follow=True
    )
    assert [fresh(one).status for one in (sent, resolved, check)] == ["released", "discarded", "held"]
    assert "A spot check must be read before it is sent." in page.text
    assert outcomes() == []


def test_resolving_one_thread_discards_its_draft_until_it_is_reopened(workspace, staff):
    thread = drafted(workspace).thread
    as_user(staff).post(reverse("thread-stage", args=[thread.pk]), {"stage": "resolved"})
    assert (outcomes(), Standing.objects.get().errors) == (["discarded"], 1)
    handling.set_stage(thread, "open", by=staff)
    assert (outcomes(), Standing.objects.get().errors) == ([], 0)


def test_deleting_a_customer_erases_no_error(workspace, staff):
    draft = drafted(workspace)
    drafts.discard(draft, by=staff)
    draft.thread.contact.delete()
    assert outcomes() == ["discarded"]
