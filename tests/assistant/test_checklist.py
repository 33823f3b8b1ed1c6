import pytest
from django.utils import timezone
from lxml import html

from autonomy import drafts
from connect_site.workspaces.models import Workspace
from knowledge import sources
from knowledge.models import Source
from mail.models import Mailbox
from tests.support.desk import KNOWLEDGE, QUESTION


@pytest.fixture
def client(client, manager):
    client.force_login(manager)
    return client


def ticked(client):
    return html.fromstring(client.get("/start/").text).xpath("//li[@class='done']//h3/a/text()")


def home(client):
    return client.get("/").url


def test_a_new_manager_lands_on_the_checklist_and_staff_in_the_inbox(client, staff):
    assert (home(client), ticked(client)) == ("/start/", [])

    client.force_login(staff)

    assert home(client) == "/inbox/"
    assert client.get("/start/").status_code == client.post("/start/hide/").status_code == 403


def test_the_demo_opens_in_the_inbox(client):
    Workspace.objects.update(kind=Workspace.Kind.DEMO)

    assert home(client) == "/inbox/"


def test_only_knowledge_that_a_customer_may_be_told_counts(client, workspace, other_workspace):
    sources.add_text(other_workspace, "Theirs", KNOWLEDGE)
    ours = sources.add_text(workspace, "Ours", KNOWLEDGE)
    assert ticked(client) == ["Add knowledge"]

    Source.objects.filter(pk=ours.pk).update(internal=True)

    assert ticked(client) == []


def test_a_mailbox_counts_once_it_has_been_read_and_until_then_shows_its_fault(client, workspace):
    mailbox = Mailbox.objects.create(workspace=workspace, address="help@tern.example")
    assert ticked(client) == []

    Mailbox.objects.update(last_error="The server refused the password")
    page = client.get("/start/").text
    assert "The server refused the password" in page
    assert f"/mailbox/{mailbox.pk}/change/" in page

    Mailbox.objects.update(last_error="", synced_at=timezone.now())
    assert ticked(client) == ["Connect a mailbox"]


def test_an_automatic_reply_is_no_review_but_a_discard_is(client, desk, staff):
    desk.mail()
    draft = desk.held(sender="bo@post.example")
    assert "Review drafts" not in ticked(client)

    drafts.discard(draft, by=staff)

    assert "Review drafts" in ticked(client)


def test_a_finished_checklist_goes_and_does_not_come_back(client, desk, staff):
    Mailbox.objects.update(synced_at=timezone.now())
    drafts.discard(desk.held(), by=staff)
    assert (len(ticked(client)), home(client)) == (4, "/start/")

    client.post("/try/", {"question": QUESTION})
    assert (len(ticked(client)), home(client)) == (5, "/inbox/")

    desk.policy(auto_send_email=False)
    assert home(client) == "/inbox/"


def test_hiding_it_hides_it_for_this_workspace_only(client, outsider):
    assert "Getting started" in client.get("/inbox/").text
    assert client.post("/start/hide/").url == home(client) == "/inbox/"
    assert "Getting started" not in client.get("/inbox/").text

    client.force_login(outsider)

    assert home(client) == "/start/"


def test_the_open_page_is_redrawn_only_when_a_step_has_changed(client, workspace):
    [poll] = html.fromstring(client.get("/start/").text).xpath("//*[@id='checklist']/@hx-get")
    assert client.get(poll, headers={"HX-Request": "true"}).status_code == 204

    sources.add_text(workspace, "Ours", KNOWLEDGE)

    assert "1 of 5 done" in client.get(poll, headers={"HX-Request": "true"}).text
