import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from email import message_from_bytes, policy

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection, connections, transaction
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone

from assistant.chat.records import Asker
from assistant.chat.tools.calls import Result
from assistant.chat.tools.querying import Query, data_query
from assistant.dashboard import tallies
from assistant.models import PrivacyAction, Rehearsal
from assistant.privacy.erasing import erase
from assistant.privacy.people import Person
from autonomy import drafts, handling, outbox
from autonomy.models import Decision, Outgoing, Policy
from autonomy.models.trust import Trial
from autonomy.trust.report import report
from connect_site.errors import Refused
from connect_site.workspaces.models import Role
from knowledge import alike, gaps, sources
from knowledge.models import Gap
from mail import history, leases
from mail.contacting import restrict
from mail.inbound import Arrival, receive
from mail.models import Call, Contact, Cursor, Mailbox, Message, RawMail, Restriction, Thread
from mail.sent import take_sent
from mail.terms import State
from tests.assistant.privacy.history import (
    ADDRESS,
    ASKED,
    FILE,
    SENDER,
    chat,
    everything,
    marked,
    write_history,
)
from tests.assistant.privacy.test_inventory import HOLDS_CUSTOMERS
from tests.support.desk import ANSWER, QUESTION, UNKNOWN, Desk, fresh
from tests.support.fetching import fetch_all
from tests.support.mailroom import CUSTOMER, SUPPORT, eml
from tests.support.posting import Poster
from tests.support.rehearsing import mbox, staff_reply, upload
from tests.support.rows import asked
from tests.support.running import eventually
from tests.support.visiting import admin_url, as_user, submit, words


def erase_at(workspace, address=CUSTOMER):
    return erase(Person.at(workspace, address), by=None)


def exported(user, contact):
    response = as_user(user).post(reverse("contact-export", args=[contact.pk]))
    archive = zipfile.ZipFile(io.BytesIO(b"".join(response.streaming_content)))
    return {name: archive.read(name) for name in archive.namelist()}


def test_all_of_a_person_is_exported_and_then_erased_and_nothing_of_anybody_else(
    desk, manager, other_workspace
):
    workspace, client = desk.workspace, as_user(manager)
    Desk(other_workspace, desk.mailroom).held(ASKED, sender=SENDER)
    cleo = desk.held("Do you sell Cleo's dry bags?", sender="Cleo <cleo@post.example>").thread
    handling.add_note(cleo, "Cleo's note", by=manager)
    chat(workspace, manager, "What does Cleo want?", sources=[{"url": cleo.get_absolute_url()}])
    others = {one for one in everything() if one[0] != "assistant_staleday"}
    contact = write_history(desk, manager)
    others &= (
        everything()
    )  # Less the two that writing it changed: the policy, and the manager's last sign-in.
    tables = {apps.get_model(label)._meta.db_table for label in HOLDS_CUSTOMERS.split()}
    assert {table for table, _ in marked(everything() - others)} == tables

    files = exported(manager, contact)
    held = json.loads(files["contact.json"])
    mails = [mail for thread in held["threads"] for mail in thread["mail"]] + held["filtered_mail"]
    originals = RawMail.objects.filter(message__in=[mail["id"] for mail in mails])
    assert (held["format"], held["version"], held["contact"]["name"]) == (
        "connect-contact",
        1,
        "Zelda Quokka",
    )
    assert len(mails) == Message.objects.filter(thread__contact=contact).count() + 2
    assert {files[mail["original"]] for mail in mails} == {bytes(one.content) for one in originals}
    assert FILE in [files[one["path"]] for mail in mails for one in mail["attachments"]]
    assert not [name for name in files if ".." in name.split("/")]
    said = files["contact.json"].decode()
    for part in (
        "She keeps",
        "She rang",
        "Ask after",
        "Ring about",
        "saddle",
        "Numbat lead",
        "map.txt",
        "carts",
    ):
        assert part in said
    assert not [
        name for name, content in files.items() for who in (b"Cleo", b"cleo@", b"bob@") if who in content
    ]

    url, decisions = reverse("contact-erase", args=[contact.pk]), Decision.objects.count()
    assert "4 threads" in (shown := words(client.get(url)))
    assert "5 Assistant chats" in shown
    assert "in 1 thread of other people" in shown
    assert "1 open follow-up" in shown
    assert "Tick this box" in words(submit(client, url))
    assert submit(client, url, sure="on").status_code == 302

    after = everything()
    assert marked(after - others) == set()
    assert others <= after
    assert Decision.objects.count() == decisions
    assert list(PrivacyAction.objects.values_list("kind", "by").order_by("created_at")) == [
        ("exported", manager.pk),
        ("erased", manager.pk),
    ]
    bobs = Message.objects.get(sender="bob@post.example")
    original = message_from_bytes(bytes(bobs.raw.content), policy=policy.default)
    assert bobs.text == "Could you tell [erased] whether you sell gift vouchers?"
    assert bobs.cc == bobs.drafts.get().cc == ["dee@post.example"]
    assert original["Cc"] == "erased@erased.invalid, Dee <dee@post.example>"

    desk.run_later()
    tallies.sweep()
    for page in (
        admin_url("autonomy_decision_changelist"),
        admin_url("autonomy_decision_change", Decision.within(workspace).latest("created_at")),
        admin_url("autonomy_policy_changelist"),
        *(
            admin_url(f"{one}_changelist")
            for one in ("workspaces_change", "assistant_privacyaction", "knowledge_gap")
        ),
        *(reverse(name) for name in ("dashboard", "inbox", "offers", "corrections")),
        Rehearsal.objects.get().get_absolute_url(),
        bobs.thread.get_absolute_url(),
    ):
        assert client.get(page, follow=True).status_code == 200, page
    result = Result(Asker(workspace, manager, Role.MANAGER))
    data_query(result, Query(records="decisions", limit=20))
    assert result.data["count"] >= 20


def test_a_longer_address_and_the_unknown_sender_match_nobody_else(desk):
    text = "Write to diana@post.example, o'ana@post.example or ana@post.example.org."
    other = asked(desk.mailbox, "Diana", text)
    asked(desk.mailbox, "Ana", QUESTION)
    unknown = desk.take(sender="").thread.contact
    nameless = Message.objects.create(workspace=desk.workspace, mailbox=desk.mailbox, state=State.DROPPED)
    erase_at(desk.workspace)
    erase(Person.of(unknown), by=None)
    assert set(Message.objects.all()) == {other, nameless}
    assert fresh(other).text == text


def test_a_do_not_contact_entry_keeps_working_and_the_page_shows_what_else_stays(desk, manager):
    contact = asked(desk.mailbox, "Ana", QUESTION).thread.contact
    restrict(desk.workspace, CUSTOMER, Restriction.Kind.DO_NOT_CONTACT, "Her divorce")
    source = sources.add_text(desk.workspace, "Resellers", f"Our reseller is {CUSTOMER}.")
    shown = words(as_user(manager).get(reverse("contact-erase", args=[contact.pk])))
    assert "listed as “Do not contact”" in shown
    assert "The source Resellers" in shown
    erase_at(desk.workspace)
    assert (desk.mail().code, desk.sent) == ("no_contact", [])
    assert "divorce" not in Restriction.objects.get().reason
    assert fresh(source).text == source.text


def test_a_shared_gap_takes_another_customers_words_and_an_answer_stays(desk):
    theirs = "Do you run any guided moonlight tours of the estuary at all?"
    gaps.note(asked(desk.mailbox, "Ana", UNKNOWN), [UNKNOWN, "Do you sell gift vouchers?"])
    gaps.note(asked(desk.mailbox, "Bob", theirs), [theirs])
    source = gaps.answer(
        Gap.objects.get(question__contains="vouchers"), "Are there vouchers?", "We sell vouchers."
    )
    erase_at(desk.workspace)
    desk.run()
    gap = Gap.objects.get()
    assert gap.question == theirs
    assert gap.embedding == pytest.approx(alike.vector(theirs), abs=1e-6)
    assert fresh(source).facts.exists()


def test_erased_mail_that_the_server_still_has_is_not_fetched_imported_or_answered_again(desk, mailroom):
    long_ago = timezone.now() - timedelta(days=9)
    mailroom.deliver(eml("An old question.", "Old"), long_ago)
    fetch_all(desk)
    mailroom.deliver(eml(UNKNOWN, "Tours", message_id="<tours@post.example>"))
    fetch_all(desk)
    mailroom.deliver(eml(QUESTION))
    fetch_all(desk)
    sent = Cursor.objects.exclude(folder="INBOX").get().folder
    mailroom.deliver(staff_reply("By hand.", "<tours@post.example>", subject="Re: Tours"), folder=sent)
    history.import_since(fresh(desk.mailbox), long_ago.date() - timedelta(days=1))
    fetch_all(desk)
    assert (Message.objects.count(), len(desk.sent)) == (5, 1)

    erase_at(desk.workspace)
    for rewind in (Cursor.objects.all().delete, lambda: Cursor.objects.update(uid_validity=1)):
        rewind()
        history.import_since(fresh(desk.mailbox), long_ago.date() - timedelta(days=1))
        fetch_all(desk)
        assert (Message.objects.count(), Contact.objects.count(), len(desk.sent)) == (0, 0, 1)
    mailroom.deliver(eml(QUESTION, "Back again"))
    fetch_all(desk)
    assert len(desk.sent) == 2


@pytest.mark.parametrize("changed", [b"Message-ID:", b"X-Connect-Reply:"])
def test_the_sent_folders_copy_of_a_persons_reply_does_not_bring_the_contact_back(desk, staff, changed):
    desk.policy(auto_send_email=False)
    drafts.release(desk.held(QUESTION), by=staff)
    desk.run_later()
    filed = bytes(Message.objects.get(ours=True).raw.content).replace(changed, b"X-Was:")
    erase_at(desk.workspace)
    assert take_sent(desk.mailbox, filed, Arrival()) is None
    assert not Contact.objects.exists()


def test_a_repeated_form_post_is_not_taken_in_again(desk):
    poster = Poster(desk)
    poster.api(once="first")
    erase_at(desk.workspace)
    assert poster.api(once="first").status_code // 100 == 4
    assert not Message.objects.exists()


def test_it_waits_for_a_worker_a_send_and_a_rehearsal_but_not_for_a_dead_worker(desk):
    def refused(why):
        before = everything()
        with pytest.raises(Refused, match=why):
            erase_at(desk.workspace)
        assert everything() == before

    desk.take()
    desk.run(most=1)
    outbox._commit_to_sending(Outgoing.objects.get().pk)
    refused("drafting or sending")
    Outgoing.objects.update(not_before=Now())
    desk.take(subject="More")
    leases.claim()
    refused("drafting or sending")
    Thread.objects.update(leased_until=Now())
    rehearsal = upload(desk.workspace, mbox(eml(QUESTION)))
    refused("rehearsal is under way")
    rehearsal.delete()
    erase_at(desk.workspace)
    assert not Message.objects.exists()


def test_a_mail_that_arrives_during_the_erasure_is_kept_whole(transactional_db, workspace):
    def arrive():
        with closing(connections["default"]):
            return receive(mailbox, eml(UNKNOWN, In_Reply_To=first.message_id))

    def blocked():
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()[0]

    mailbox = Mailbox.objects.create(workspace=workspace, address=SUPPORT)
    first = receive(mailbox, eml(QUESTION))
    with ThreadPoolExecutor(1) as fetcher, transaction.atomic():
        erase_at(workspace)
        arriving = fetcher.submit(arrive)
        eventually(blocked)
    assert list(Message.objects.values_list("pk", "text", "state")) == [
        (arriving.result().pk, UNKNOWN, "waiting")
    ]


def test_a_reply_in_their_outbox_never_leaves_and_anothers_leaves_as_it_was_written(desk, staff):
    desk.policy(auto_send_email=False)
    bobs = desk.held(QUESTION, sender="bob@post.example")
    drafts.edit(bobs, f"{ANSWER} Ask {CUSTOMER}.", by=staff)
    drafts.release(fresh(bobs), by=staff)
    hers = desk.held(QUESTION)
    with pytest.raises(Refused, match="waits in the outbox"):
        erase_at(desk.workspace)
    desk.run_later()
    drafts.release(hers, by=staff)
    erase_at(desk.workspace)
    desk.run_later()
    assert [(mail["To"], CUSTOMER in str(mail)) for mail in desk.sent] == [("bob@post.example", True)]


def test_an_error_in_an_erased_thread_still_counts_against_auto_send(desk, staff):
    desk.policy(auto_send_email=True, error_budget=5)
    drafts.discard(desk.held(QUESTION), by=staff)
    erase_at(desk.workspace)
    found = report(Policy.of(desk.workspace))
    assert Trial.objects.get().outcome == "discarded"
    assert (found["present"].errors, found["standing"].errors) == (1, 1)


def test_only_a_manager_of_that_workspace_may_export_or_erase(workspace, staff, manager, outsider):
    contact = Contact.objects.create(workspace=workspace, address=CUSTOMER)
    for name in ("contact-export", "contact-erase"):
        url = reverse(name, args=[contact.pk])
        assert [as_user(user).post(url, {"sure": "on"}).status_code for user in (staff, outsider)] == [
            403,
            404,
        ]
        page = admin_url("mail_contact_change", contact)
        assert [url in as_user(user).get(page).text for user in (staff, manager)] == [False, True]
    assert Contact.objects.exists()


def test_the_command_exports_and_erases_by_address(workspace, other_workspace, tmp_path, monkeypatch):
    def run(*args):
        call_command("contact", *args, "--workspace", "tern", stdout=(out := io.StringIO()))
        return out.getvalue()

    mailbox = Mailbox.objects.create(workspace=workspace, address=SUPPORT)
    contact = asked(mailbox, "Ana", QUESTION).thread.contact
    Call.objects.create(workspace=workspace, contact=contact, notes="Rang")
    Message.objects.create(
        workspace=workspace, mailbox=mailbox, state=State.DROPPED, sender=ADDRESS, to=[SUPPORT]
    )
    run("export", CUSTOMER.upper(), "--output", path := tmp_path / "ana.zip")
    assert json.loads(zipfile.ZipFile(path).read("contact.json"))["calls"][0]["notes"] == "Rang"
    assert path.stat().st_mode & 0o777 == 0o600
    monkeypatch.setattr("sys.stdin", io.StringIO("yes\n"))
    for args, why in (
        (("export", CUSTOMER, "--output", path), "File exists"),
        (("erase", CUSTOMER), "add --yes"),
        (("erase", "ana", "--yes"), "not an email address"),
        (("erase", "nobody@post.example", "--yes"), "no contact or mail"),
        (("erase", SUPPORT, "--yes"), "your own mailboxes"),
    ):
        with pytest.raises(CommandError, match=why):
            run(*args)
    assert "1 thread, 1 mail, 1 call" in run("erase", CUSTOMER, "--yes")
    run("erase", ADDRESS, "--yes")  # All their mail was filtered, so they have no contact.
    assert not Message.objects.exists()
