from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models.functions import Now
from django.utils import timezone

from autonomy import drafts, handling, outreach
from autonomy.models import Draft, Note
from connect_site.errors import Refused
from mail.contacting import restrict
from mail.models import Thread
from mail.terms import Stage, State
from memory.models import Memory, Tier
from tests.support.desk import ANSWER, QUESTION, UNKNOWN, fresh
from tests.support.mailroom import CUSTOMER, text_of
from tests.support.model import reply


def test_a_send_can_be_undone_until_it_leaves(desk, staff):
    draft = desk.held()
    drafts.release(draft, by=staff)
    desk.run()
    drafts.undo(draft, by=staff)
    desk.run_later()
    assert (fresh(draft).status, fresh(draft.thread).state, desk.sent) == (Draft.Status.HELD, State.HELD, [])

    drafts.release(draft, by=staff)
    desk.run_later()
    with pytest.raises(Refused, match="Too late"):
        drafts.undo(draft, by=staff)
    assert len(desk.sent) == 1


def test_every_cc_passes_the_contact_check(desk, staff):
    draft = desk.held()
    restrict(desk.workspace, "bo@post.example", "unsubscribed", "")
    drafts.edit(draft, "Not yet.", by=staff, cc=["bo@post.example"])
    with pytest.raises(Refused, match=r"bo@post\.example has unsubscribed"):
        drafts.release(draft, by=staff)


def test_a_refused_cc_is_shown_and_the_customer_still_gets_the_reply(desk, mailroom, staff):
    draft = desk.held()
    mailroom.rcpt_answers["gone@post.example"] = ["550 No such user"]
    drafts.edit(draft, "Not yet.", by=staff, cc=["gone@post.example", "bo@post.example"])
    drafts.release(draft, by=staff)
    desk.run_later()
    assert mailroom.envelopes[0].rcpt_tos == [CUSTOMER, "bo@post.example"]
    assert "refused gone@post.example" in draft.messages.get().reply.reason


def test_an_edit_is_traced_against_knowledge_that_the_draft_had_not_cited(desk, staff):
    revision = drafts.edit(desk.held(), "Delivery takes four working days.", by=staff)
    assert revision.sentences.get().citations.get().version.text == "Delivery takes 4 working days."


def test_a_further_reply_is_held_while_written_and_fails_visibly(desk, mailroom, staff):
    thread = desk.mail().thread
    draft = drafts.begin(thread, by=staff)
    assert fresh(thread).state == State.HELD
    mailroom.data_answers = ["552 Too large"]
    drafts.release(draft, by=staff, revision=drafts.edit(draft, "One more thing.", by=staff))
    assert fresh(thread).state == State.WAITING
    desk.run_later()
    assert (fresh(thread).state, fresh(thread).stage) == (State.FAILED, Stage.OPEN)
    handling.set_stage(thread, Stage.RESOLVED, by=staff)
    assert fresh(thread).state == State.ANSWERED_AUTOMATICALLY


def test_a_new_mail_starts_a_thread_that_the_answer_joins(desk, staff):
    thread = outreach.start(desk.mailbox, "Ana@Post.example", "Your paddle", by=staff)
    draft = thread.drafts.get()
    drafts.release(draft, by=staff, revision=drafts.edit(draft, "It is ready.", by=staff))
    desk.run_later()
    [sent] = desk.sent
    assert (sent["To"], sent["Subject"], sent["In-Reply-To"]) == (CUSTOMER, "Your paddle", None)
    assert (fresh(thread).state, fresh(thread).stage) == (State.SENT, Stage.RESOLVED)
    assert desk.mail(UNKNOWN, In_Reply_To=sent["Message-ID"]).thread == thread


def test_a_new_mail_cannot_go_to_somebody_who_unsubscribed(desk, staff):
    restrict(desk.workspace, CUSTOMER, "unsubscribed", "")
    with pytest.raises(Refused, match="has unsubscribed"):
        outreach.start(desk.mailbox, CUSTOMER, "Offers", by=staff)


def test_a_forward_carries_mail_and_files_but_no_notes_and_answers_nothing(desk, staff):
    draft = desk.held(attach=("hull.jpg", "image/jpeg", bytes(90_000)))
    handling.add_note(draft.thread, "Between ourselves.", by=staff)
    outreach.forward(draft.thread, "maker@boats.example", "Can you say?", by=staff)
    desk.run_later()
    [sent] = desk.sent
    assert (sent["To"], sent["Subject"]) == ("maker@boats.example", "Fwd: A question")
    assert text_of(sent).startswith("Can you say?")
    assert UNKNOWN in text_of(sent)
    assert "Between ourselves" not in text_of(sent)
    assert [part.get_filename() for part in sent.iter_attachments()] == ["hull.jpg"]
    assert (fresh(draft).status, fresh(draft.thread).state) == (Draft.Status.HELD, State.HELD)


def test_merged_threads_get_one_draft(desk, staff):
    desk.policy(auto_send_email=False)
    one, other = desk.mail(subject="Paddles"), desk.mail("How long does delivery take?", subject="Delivery")
    handling.add_note(other.thread, "Rang her.", by=staff)
    handling.merge(other.thread, one.thread, by=staff)
    desk.run()
    draft = Draft.objects.get(status=Draft.Status.HELD)
    assert (draft.thread, Note.objects.get().thread) == (one.thread, one.thread)
    assert set(draft.messages.all()) == {one, other}
    assert ANSWER in draft.latest().text
    assert "4 working days" in draft.latest().text
    assert desk.take(subject="Re: Delivery", In_Reply_To=other.message_id).thread == one.thread


def test_two_customers_threads_cannot_be_merged(desk, staff):
    with pytest.raises(Refused, match="same contact"):
        handling.merge(desk.held().thread, desk.held(sender="bo@post.example").thread, by=staff)


def test_a_snooze_ends_at_its_time_or_when_the_customer_writes(desk, staff):
    first = desk.mail(UNKNOWN)
    tomorrow = timezone.now() + timedelta(days=1)
    handling.snooze(first.thread, tomorrow, by=staff)
    handling.sweep()
    assert fresh(first.thread).snoozed_until == tomorrow
    assert desk.take(In_Reply_To=first.message_id).thread.snoozed_until is None
    Thread.objects.update(snoozed_until=Now())
    handling.sweep()
    assert fresh(first.thread).snoozed_until is None


def test_a_thread_cannot_be_assigned_outside_the_workspace(desk, staff, outsider):
    with pytest.raises(Refused, match="not a member"):
        handling.assign(desk.held().thread, outsider, by=staff)


@pytest.fixture
def thread(desk):
    desk.policy(auto_send_email=False)
    thread = desk.held(QUESTION).thread
    desk.policy(auto_send_email=True)
    return thread


def guided(desk, thread, staff, text, **keep):
    handling.guide(thread, text, by=staff, **keep)
    desk.run()
    return thread.drafts.get(status=Draft.Status.HELD)


def test_the_built_in_writer_follows_guidance_and_the_draft_waits_for_its_giver(desk, thread, staff):
    draft = guided(desk, thread, staff, "Be formal. Mention how long she has to return a kayak.")
    assert draft.latest().text.startswith("Dear Ana,")
    assert draft.latest().text.endswith(
        f"{ANSWER}\n\nYou can return an unused kayak within 30 days of delivery."
    )
    assert (draft.code, desk.sent, Memory.objects.exists()) == ("guided", [], False)
    assert ANSWER not in guided(desk, thread, staff, "Don't mention the warranty.").latest().text


def test_a_chat_model_is_given_the_guidance_and_never_the_notes(desk, model, staff):
    model.says(reply(ANSWER, confidence=0.5))
    thread = desk.held(QUESTION).thread
    handling.add_note(thread, "She haggles.", by=staff)
    guided(desk, thread, staff, "Sound cheerful.")
    assert model.prompts[1]["guidance"] == "Sound cheerful."
    assert "haggles" not in str(model.requests)


@pytest.mark.parametrize("tier", Tier)
def test_guidance_kept_at_a_tier_shapes_the_next_thread(desk, thread, staff, tier):
    guided(desk, thread, staff, "Be formal.", tier=tier)
    assert (Memory.objects.get().tier, Memory.objects.get().tags) == (tier, ["tone:formal"])
    desk.mail(subject="Another matter")
    assert text_of(desk.sent[0]).startswith("Dear Ana,")


def test_a_discard_can_be_undone_until_the_thread_moves_on(desk, staff):
    draft = desk.held(message_id="<first@post.example>")
    drafts.discard(draft, by=staff)
    drafts.undo(draft, by=staff)
    assert (fresh(draft).status, fresh(draft.thread).state) == (Draft.Status.HELD, State.HELD)
    drafts.discard(draft, by=staff)
    desk.mail("And at dawn?", In_Reply_To="<first@post.example>")
    with pytest.raises(Refused, match="moved on"):
        drafts.undo(draft, by=staff)


def test_merging_keeps_a_persons_edit_and_their_taking_over(desk, staff):
    desk.policy(auto_send_email=False)
    edited, other = desk.held(QUESTION), desk.held("How long does delivery take?", subject="Delivery")
    desk.policy(auto_send_email=True)
    drafts.edit(edited, "Yours has no warranty.", by=staff)
    handling.merge(edited.thread, other.thread, by=staff)
    desk.run()
    assert (other.thread.drafts.get(status=Draft.Status.HELD), desk.sent) == (edited, [])
    assert (fresh(other.thread).automation, edited.messages.count()) == ("taken_over", 2)
    assert other.decisions.get(outcome="withdrawn").code == "merged"


def test_a_discard_cannot_be_undone_into_a_thread_that_has_another_draft(desk, staff):
    older, newer = desk.held(), desk.held(subject="Another")
    drafts.discard(newer, by=staff)
    handling.merge(newer.thread, older.thread, by=staff)
    with pytest.raises(Refused, match="moved on"):
        drafts.undo(fresh(newer), by=staff)


def test_a_failed_forward_neither_hides_a_held_draft_nor_offers_the_customers_reply_again(
    desk, mailroom, staff
):
    mailroom.rcpt_answers["gone@boats.example"] = ["550 No such user"]
    draft = desk.held()
    outreach.forward(draft.thread, "gone@boats.example", "", by=staff)
    with pytest.raises(Refused, match="a moment ago"):
        outreach.forward(draft.thread, "gone@boats.example", "", by=staff)
    desk.run_later()
    assert fresh(draft.thread).state == State.HELD
    drafts.release(draft, by=staff)
    desk.run_later()
    assert fresh(draft.thread).state == State.FAILED
    assert drafts.begin(draft.thread, by=staff).latest().text == ""


def test_nobody_overwrites_a_colleagues_edit_unseen(desk, staff, manager):
    draft = desk.held()
    original = draft.latest()
    for text in ("Sam's", "Sam's words."):
        drafts.edit(draft, text, by=staff, seen=original.number)
    with pytest.raises(Refused, match="Sam has changed this draft"):
        drafts.edit(draft, original.text, by=manager, seen=original.number)
    assert drafts.edit(draft, "Mel's words.", by=manager, seen=draft.latest().number).by == manager


def test_a_new_draft_keeps_the_cc_and_files_of_the_one_it_replaces(desk, staff):
    draft = desk.held(message_id="<first@post.example>")
    drafts.edit(draft, "See the map.", by=staff, cc=["bo@post.example"])
    drafts.attach(draft, [SimpleUploadedFile("map.txt", b"x")])
    new = desk.held("And at dawn?", In_Reply_To="<first@post.example>")
    assert (new.cc, new.files.get().name) == (["bo@post.example"], "map.txt")


def test_an_answered_thread_that_was_snoozed_comes_back_to_whoever_snoozed_it(desk, staff):
    thread = desk.mail().thread
    handling.snooze(thread, timezone.now() + timedelta(days=1), by=staff)
    Thread.objects.update(snoozed_until=Now())
    handling.sweep()
    assert (fresh(thread).stage, fresh(thread).owner) == (Stage.OPEN, staff)


def test_a_reply_that_fails_ends_a_snooze(desk, mailroom, staff):
    draft = desk.held()
    mailroom.data_answers = ["554 No"]
    drafts.release(draft, by=staff)
    with pytest.raises(Refused, match="in the outbox"):
        handling.set_stage(draft.thread, Stage.SPAM, by=staff)
    handling.snooze(draft.thread, timezone.now() + timedelta(days=1), by=staff)
    desk.run_later()
    assert (fresh(draft.thread).state, fresh(draft.thread).snoozed_until) == (State.FAILED, None)


def test_reopening_brings_back_the_draft_that_spam_discarded(desk, staff):
    draft = desk.held()
    handling.set_stage(draft.thread, Stage.SPAM, by=staff)
    handling.set_stage(draft.thread, Stage.OPEN, by=staff)
    assert (fresh(draft).status, fresh(draft.thread).state) == (Draft.Status.HELD, State.HELD)
