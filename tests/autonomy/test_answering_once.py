"""A gap's answer reaches everybody who waited on it."""

import pytest
from django.db import connection
from django.urls import reverse

from assistant.models import Proposal
from autonomy import drafts
from autonomy.gaps import waiting
from autonomy.gaps.waiting import Fate
from autonomy.models import Draft
from autonomy.revisions import add_revision
from connect_site.errors import Refused
from knowledge import gaps
from knowledge.models import Gap
from mail import leases
from mail.models import Contact, Message
from mail.terms import Lead, State
from tests.support.asking import Tab
from tests.support.desk import UNKNOWN, fresh
from tests.support.mailroom import text_of
from tests.support.rows import asked
from tests.support.visiting import admin_url, as_user, words

TOURS = "We run guided moonlight tours of the estuary every Friday."


def waits(desk, name, question=UNKNOWN):
    message = asked(desk.mailbox, name, question)
    draft = Draft.objects.create(
        workspace=desk.workspace, thread=message.thread, writer="built-in", code="low_confidence"
    )
    draft.messages.add(message)
    add_revision(draft, "We do not have that answer yet.", ())
    gaps.note(message, [question])
    return draft


def fates(gap):
    return {one.thread.contact.name: one.fate for one in waiting.waiters(fresh(gap))}


def test_an_answer_redrafts_through_the_gates_and_leaves_what_people_did(desk, staff, outsider):
    _, client, edited, discarded, answered = (waits(desk, name) for name in ("Ana", "Bo", "Cy", "Di", "Ed"))
    Contact.objects.filter(pk=client.thread.contact_id).update(lead=Lead.ACTIVE_CLIENT)
    add_revision(edited, "My own words.", (), by=staff)
    drafts.discard(discarded, by=staff)
    drafts.release(answered, by=staff)
    desk.run_later()
    gap = Gap.objects.get()

    gaps.answer(gap, gap.question, TOURS, by=staff)
    assert fates(gap) == {"Ana": Fate.DRAFTING, "Bo": Fate.DRAFTING, "Cy": Fate.KEPT}
    desk.run()
    waiting.redraft_all(gap.pk, staff.pk)  # A task may run twice.

    assert not leases.unworked().exists()
    assert [mail["To"] for mail in desk.sent] == ["ed@post.example", "ana@post.example"]
    assert TOURS in text_of(desk.sent[1])
    assert (fresh(edited).status, edited.latest().text) == (Draft.Status.HELD, "My own words.")
    page = as_user(staff).get(gap.get_absolute_url(), follow=True)
    assert words(page, "//*[@id='waiters']/h2") == (
        "3 customers were waiting; 1 reply was sent by itself; 1 is still held; "
        "1 is being written by a person"
    )
    assert client.thread.drafts.get(status=Draft.Status.HELD).reason in words(page)
    assert as_user(outsider).get(reverse("gap-answered", args=[gap.pk])).status_code == 404


def test_an_answer_does_not_undo_an_escalation(desk):
    Draft.objects.filter(pk=(draft := waits(desk, "Ana")).pk).update(trigger="safety", code="escalated")
    gaps.answer(gap := Gap.objects.get(), UNKNOWN, TOURS)
    desk.run()
    assert (fresh(draft).status, fates(gap), desk.sent) == (Draft.Status.HELD, {"Ana": Fate.HELD}, [])


def test_an_edit_made_while_the_new_draft_is_written_is_refused_and_not_replaced(desk, staff):
    draft = waits(desk, "Ana")
    gaps.answer(gap := Gap.objects.get(), UNKNOWN, TOURS)
    waiting.redraft_all(gap.pk, None)
    with pytest.raises(Refused, match="A newer draft"):
        drafts.edit(draft, draft.latest().text, by=staff, cc=["bo@post.example"])


def test_work_that_began_before_the_answer_is_done_again(desk, staff):
    drafts.redraft(waits(desk, "Ana").thread, by=staff)
    lease = leases.claim()
    gaps.answer(gap := Gap.objects.get(), UNKNOWN, TOURS)
    waiting.redraft_all(gap.pk, None)
    assert leases.end(lease) is None
    assert leases.claim().thread == lease.thread


@pytest.mark.django_db(transaction=True)
def test_the_assistant_answers_a_gap_through_the_same_door(desk, staff):
    draft, tab = waits(desk, "Ana"), Tab(staff)
    desk.policy(auto_send_email=False)
    [proposal] = tab.ask(f"Answer this gap: {TOURS}", route=draft.get_absolute_url())["proposals"]
    assert tab.post(f"/proposals/{proposal['id']}/confirm").status_code == 200
    desk.run()
    page = tab.client.get(Proposal.objects.get().url, follow=True)
    assert "1 customer was waiting; 1 draft is ready" in words(page)


@pytest.mark.django_db(transaction=True)
def test_the_assistant_keeps_a_customers_details_out_of_the_answer(desk, staff):
    draft, tab = waits(desk, "Ana", "Order TK-10422, Ana Ruiz: Does the tent come with pegs?"), Tab(staff)
    [proposal] = tab.ask("Answer this gap: It comes with ten.", route=draft.get_absolute_url())["proposals"]
    tab.post(f"/proposals/{proposal['id']}/confirm")
    assert Gap.objects.get().answer.title == "Does the tent come with pegs?"


def test_staff_merge_gaps_and_split_them(desk, staff, outsider):
    waits(desk, "Ana", "Do you ship to Norway?")
    waits(desk, "Bo", "Do you ship to Sweden?")
    norway, sweden = Gap.objects.order_by("created_at")
    client, url = as_user(staff), admin_url("knowledge_gap_regroup", norway)
    assert sweden.question in words(client.get(norway.get_absolute_url()), "//select")
    assert as_user(outsider).post(url, {"other": sweden.pk}).status_code == 404
    assert "two different gaps" in words(client.post(url, {"other": norway.pk}, follow=True))

    assert "2 customers waiting" in words(client.post(url, {"other": sweden.pk}, follow=True))
    waits(desk, "Cy", "do you ship to Sweden")
    assert Gap.objects.get().askings.count() == 3

    client.post(url, {"asking": norway.askings.earliest("created_at").pk})
    assert {gap.question: gap.askings.count() for gap in Gap.objects.all()} == {
        "Do you ship to Norway?": 1,
        "Do you ship to Sweden?": 2,
    }
    assert Message.objects.filter(state=State.HELD).count() == 3


def test_a_near_miss_gets_a_gap_of_its_own(desk):
    for name, question in {
        "Ana": "Is the travel mug dishwasher safe?",
        "Bo": "Is the travel mug microwave safe?",
        "Cy": "Is the teapot dishwasher safe?",
        "Di": "Can I put the travel mug in the dishwasher?",
    }.items():
        waits(desk, name, question)
    assert [gap.askings.count() for gap in Gap.objects.order_by("created_at")] == [2, 1, 1]


def test_a_redraft_in_the_middle_of_reading_is_not_shown_as_still_held(desk, staff):
    desk.held()
    gaps.answer(Gap.objects.get(), "Do you run tours?", "We run moonlight tours.", by=staff)
    gap, redrafted = Gap.objects.get(), []

    def redrafting_behind(execute, sql, *rest):
        result = execute(sql, *rest)
        if "knowledge_asking" in sql and not redrafted:
            redrafted.append(True)
            waiting.redraft_all(gap.pk, None)
        return result

    with connection.execute_wrapper(redrafting_behind):
        [waiter] = waiting.waiters(gap)
    assert (redrafted, waiter.fate) == ([True], waiting.Fate.DRAFTING)
