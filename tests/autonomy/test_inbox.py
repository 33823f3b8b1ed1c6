from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from autonomy import drafts, follow_ups, handling
from autonomy.inbox.lists import VIEWS
from autonomy.models import Draft, Presence
from knowledge import facts, sources
from mail.models import Call, Contact, Message, Restriction, Thread
from mail.terms import Lead, State
from memory.models import Memory
from tests.support.desk import ANGRY, ANSWER, QUESTION, UNKNOWN, fresh
from tests.support.mailroom import CUSTOMER, text_of


@pytest.fixture(autouse=True)
def signed_in(client, staff):
    client.force_login(staff)


def listed(client, **query):
    return [row.subject for row in client.get(reverse("inbox"), query).context["rows"]]


def post(client, name, row, **data):
    return client.post(reverse(name, args=[row.pk]), data, follow=True)


def test_each_view_lists_its_own_and_no_message_is_in_none(client, desk, mailroom, staff):
    def thread(subject, text=UNKNOWN, **mail):
        return desk.mail(text, subject=subject, sender=f"{subject}@post.example", **mail).thread

    handling.assign(thread("old", received_at=timezone.now() - timedelta(hours=5)), staff, by=staff)
    thread("new")
    thread("angry", ANGRY)
    follow_ups.add(thread("sent", QUESTION), "Ring her.", owner=staff, due_at=timezone.now())
    mailroom.data_answers = ["554 No"]
    thread("refused", QUESTION)
    thread("away", "I am away.", Auto_Submitted="auto-replied")
    handling.snooze(thread("later"), timezone.now() + timedelta(days=1), by=staff)
    handling.set_stage(thread("junk"), "spam", by=staff)
    desk.take(subject="fresh")

    assert {view.slug: listed(client, view=view.slug) for view in VIEWS} == {
        "held": ["angry", "old", "new"],
        "escalated": ["angry"],
        "mine": ["old"],
        "due": ["sent"],
        "failed": ["refused"],
        "automatic": ["sent"],
        "filtered": ["away"],
        "all": ["fresh", "junk", "later", "refused", "sent", "angry", "new", "old"],
        "working": ["fresh"],
        "snoozed": ["later"],
        "spam": ["junk"],
    }
    assert listed(client, reason="escalated") == ["angry"]
    assert listed(client, owner="nobody") == ["angry", "new"]
    assert listed(client, owner=staff.pk, mailbox=desk.mailbox.pk) == ["old"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("tour", ["Tours"]),
        ("bo@post.example", ["Paddles"]),
        ("Ruiz", ["Tours"]),
        ("moonl", ["Tours"]),
        ('"guided moonlight"', ["Tours"]),
        ("#summer-trips", ["Tours"]),
        ("#summer-trips paddles", []),
        ("'); DROP TABLE & | ! \\ :*", []),
        ("a\0b", []),
        ("a" * 500, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_search_finds_words_people_and_tags(client, desk, staff, query, found):
    handling.set_tags(desk.mail(UNKNOWN, subject="Tours").thread, ["Summer trips"], by=staff)
    desk.mail(subject="Paddles", sender="bo@post.example")
    assert listed(client, q=query) == found


def test_sending_moves_on_and_a_stale_page_is_told_who_sent_it(client, desk, manager):
    first, second = desk.held(), desk.held(sender="bo@post.example")
    other = Client()
    other.force_login(manager)
    assert post(client, "draft-send", first, text="Not yet, Ana.").context["thread"] == second.thread
    stale = post(other, "draft-send", first, text="My own careful words.")
    desk.run_later()
    assert "Already sent by Sam." in stale.text
    assert "My own careful words." in stale.text
    assert [text_of(mail) for mail in desk.sent] == ["Not yet, Ana.\n\nThe Tern team"]


def test_a_bad_cc_is_named_and_what_was_typed_is_kept(client, desk):
    draft = desk.held()
    page = post(client, "draft-send", draft, text="Kept words.", cc="bo@post.example, nobody")
    assert "“nobody” is not an address" in page.text
    assert 'value="bo@post.example, nobody"' in page.text
    assert (fresh(draft).status, draft.latest().text) == (Draft.Status.HELD, "Kept words.")


def test_a_refused_panel_reopens_with_what_was_typed(client, desk):
    page = post(client, "thread-forward", desk.held().thread, to="not an address", note="Kept words.")
    assert "Enter a valid email address" in page.text
    assert "Kept words." in page.text
    assert page.context["opened"] == "forward"


def test_files_are_attached_removed_limited_and_sent(client, desk, monkeypatch):
    monkeypatch.setattr(drafts, "MOST_FILE_BYTES", 2**20)
    draft = desk.held()
    post(
        client,
        "draft-files",
        draft,
        files=[SimpleUploadedFile(name, b"%PDF") for name in ("mapa ñ.pdf", "x.eml")],
    )
    post(client, "draft-files", draft, remove=draft.files.get(name="x.eml").pk)
    assert (
        "1 MB of files"
        in post(client, "draft-files", draft, files=SimpleUploadedFile("big", bytes(2**20))).text
    )
    post(client, "draft-send", draft, text="Here it is.")
    desk.run_later()
    [file] = desk.sent[0].iter_attachments()
    assert (file.get_filename(), file.get_content_type(), file.get_content()) == (
        "mapa ñ.pdf",
        "application/pdf",
        b"%PDF",
    )


def test_a_customers_file_is_downloaded_and_never_shown(client, desk):
    file = desk.mail(attach=("x.html", "text/html", b"<script>1</script>")).attachments.get()
    response = client.get(reverse("attachment", args=[file.pk]))
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == 'attachment; filename="x.html"'


def test_resolving_from_a_stale_page_does_not_discard_unseen_mail(client, desk):
    first = desk.mail(UNKNOWN)
    seen = timezone.now().isoformat()
    desk.mail("And at dawn?", In_Reply_To=first.message_id)
    assert "written again" in post(client, "thread-stage", first.thread, stage="resolved", seen=seen).text
    assert fresh(first.thread).state == State.HELD


def test_sending_in_bulk_sends_only_drafts_whose_words_passed(client, desk):
    desk.policy(auto_send_email=False)
    chosen = [desk.held(QUESTION).thread_id, desk.held(sender="bo@post.example").thread_id]
    page = client.post(reverse("inbox-bulk"), {"do": "send", "chosen": chosen}, follow=True)
    desk.run_later()
    assert "Done for 1 thread." in page.text
    assert "1 left as before. This draft must be read before it is sent." in page.text
    assert [mail["To"] for mail in desk.sent] == [CUSTOMER]


def test_dropped_mail_is_restored_in_bulk(client, desk):
    dropped = desk.mail(UNKNOWN, Auto_Submitted="auto-replied")
    client.post(reverse("inbox-bulk"), {"do": "restore", "chosen": [dropped.pk]})
    desk.run()
    assert listed(client) == [dropped.subject]


def test_two_people_on_a_thread_see_each_other_and_each_others_changes(client, desk, manager):
    draft, other = desk.held(), Client()
    other.force_login(manager)
    stamp = client.get(draft.get_absolute_url()).context["stamp"]
    post(other, "thread-live", draft.thread, typing="true")
    post(client, "draft-save", draft, text="Mine.")
    response = post(client, "thread-live", draft.thread, stamp=stamp)
    assert "Mel is typing" in response.text
    assert "HX-Trigger" not in response

    post(other, "draft-save", draft, text="Theirs.")
    Presence.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    response = post(client, "thread-live", draft.thread, stamp=stamp)
    assert "Mel" not in response.text
    assert "threadChanged" in response["HX-Trigger"]


def test_a_sentence_shows_its_fact_and_its_place_in_the_source(client, desk):
    desk.policy(auto_send_email=False)
    draft = desk.held(QUESTION)
    assert f"Warranty\n\n<mark>{ANSWER}</mark>" in client.get(draft.get_absolute_url()).text
    facts.correct(desk.source.facts.get(text=ANSWER), "Paddles have a 1-year warranty.", by=None)
    assert "Since corrected" in client.get(draft.get_absolute_url()).text


def test_a_draft_shows_the_memory_that_applied_when_it_was_written(client, desk):
    Memory.objects.create(workspace=desk.workspace, key="tone", text="Breezy.")
    Memory.objects.create(workspace=desk.workspace, key="tone", text="Sober.", tier=2, mailbox=desk.mailbox)
    draft = desk.held()
    Memory.objects.all().delete()
    page = client.get(draft.get_absolute_url()).text
    assert "Sober." in page
    assert "Overrides workspace: <s>Breezy." in page


def contact(desk, **fields):
    return Contact.objects.create(workspace=desk.workspace, address=CUSTOMER, **fields)


@pytest.mark.parametrize(
    ("arrange", "text", "fix", "leads_to"),
    [
        (lambda desk: None, ANGRY, "It was fair to escalate", "review"),
        (lambda desk: contact(desk, lead=Lead.CLOSED), QUESTION, "Open the contact", "/mail/contact/"),
        (lambda desk: None, UNKNOWN, "Answer the gap", "answer"),
        (lambda desk: None, "How much does delivery cost?", "Let this Source's prices be quoted", "/source/"),
        (
            lambda desk: Memory.objects.create(
                workspace=desk.workspace, key="k", tags=["never-say:warranty"]
            ),
            QUESTION,
            "Open the memory",
            "/memory/memory/",
        ),
        (
            lambda desk: sources.add_text(desk.workspace, "Warranty", "Paddles have a 3-year warranty."),
            QUESTION,
            "Settle it",
            "/disagreement/",
        ),
        (
            lambda desk: Restriction.objects.create(workspace=desk.workspace, address=CUSTOMER),
            QUESTION,
            "See the entry",
            "/restriction/",
        ),
        (
            lambda desk: Call.objects.create(
                workspace=desk.workspace, contact=contact(desk), notes="Said paddles have a 5-year warranty."
            ),
            QUESTION,
            "Read the call notes",
            "#calls",
        ),
        (lambda desk: desk.policy(auto_send_email=False), QUESTION, "Turn on auto-send", "/policy/"),
        (
            lambda desk: type(desk.mailbox).objects.update(agent_on=False),
            QUESTION,
            "Turn the mailbox's agent on",
            "/mailbox/",
        ),
    ],
)
def test_each_reason_offers_its_fix(client, desk, manager, arrange, text, fix, leads_to):
    arrange(desk)
    client.force_login(manager)
    reasons = client.get(desk.held(text).get_absolute_url()).context["reasons"]
    [offered] = [one for reason in reasons for one in reason.fixes if one.label == fix]
    assert leads_to in (offered.link or offered.panel or offered.action)
    if offered.link.startswith("/"):
        assert client.get(offered.link).status_code == 200


def test_staff_are_told_when_the_fix_is_a_managers(client, desk):
    desk.policy(auto_send_email=False)
    assert "A manager can turn on auto-send." in client.get(desk.held(QUESTION).get_absolute_url()).text


def test_answering_the_gap_from_the_thread_answers_the_customer(client, desk):
    draft = desk.held("Do you sell dry bags?")
    [form, *_] = client.get(draft.get_absolute_url()).context["panels"]
    post(client, "thread-answer", draft.thread, **form.initial, answer="We sell dry bags in three sizes.")
    desk.run()
    assert "three sizes" in text_of(desk.sent[0])


def test_the_pages_make_no_more_queries_for_more_rows(client, desk, django_assert_max_num_queries):
    url = desk.held().get_absolute_url()
    client.get(url)
    with django_assert_max_num_queries(100) as few:
        client.get(url)
    for number in range(10):
        message = desk.take(sender=f"c{number}@post.example")
        Message.objects.filter(pk=message.pk).update(state=State.HELD)
    assert Thread.objects.filter(state=State.HELD).count() == 11
    with django_assert_max_num_queries(len(few)):
        client.get(url)


def test_threads_are_tagged_and_assigned_in_bulk(client, desk, staff, manager):
    thread = desk.held().thread
    handling.set_tags(thread, ["old"], by=staff)
    for do in ("tags", "assign"):
        client.post(
            reverse("inbox-bulk"), {"do": do, "chosen": [thread.pk], "tags": "New", "owner": manager.pk}
        )
    assert (fresh(thread).tags, fresh(thread).owner) == (["new", "old"], manager)


def test_a_time_centuries_away_is_refused(client, desk):
    assert (
        "within 5 years" in post(client, "thread-snooze", desk.held().thread, until="9999-12-31T23:59").text
    )


def test_words_in_a_discarded_draft_can_still_be_read(client, desk, staff):
    draft = desk.held()
    drafts.edit(draft, "Careful words.", by=staff)
    drafts.discard(draft, by=staff)
    assert "Careful words." in client.get(draft.get_absolute_url()).text
