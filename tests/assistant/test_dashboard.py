import threading
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal

import pytest
from django.db import connection, transaction
from django.utils import timezone
from lxml import html

from assistant.dashboard import rows, tallies
from assistant.dashboard.periods import Period
from assistant.models import StaleDay, Tally
from autonomy import drafts, handling, outreach
from connect_site.ai.models import Usage
from connect_site.workspaces.models import Workspace
from knowledge import gaps
from knowledge.models import Gap
from mail.models import Mailbox, Message, Thread
from mail.terms import State
from tests.support.desk import ANGRY, QUESTION, UNKNOWN, fresh

NEWSLETTER = "Read this month's stories online. You are receiving this because you subscribed. Unsubscribe."


def read(client, url):
    tallies.sweep()
    response = client.get(url)
    assert response.status_code == 200
    return html.fromstring(response.text)


def words(element):
    return " ".join(element.text_content().split())


def headlines(client, days=30):
    tiles = read(client, f"/dashboard/?days={days}").xpath("//div[@class='dash-headlines']/a")
    return {tile.text.strip(): tile.find("strong").text for tile in tiles}


def bars(client, measure):
    links = read(client, "/dashboard/").xpath(f"//section[@aria-labelledby='{measure}']//li/a")
    return {link.find("bdi").text: link.find("b").text for link in links if link.find("b").text != "0"}


def lines_behind(client, url):
    page = read(client, url)
    lines = [words(line) for line in page.xpath("//ul[@class='dash-lines']/li")]
    for following in page.xpath("//a[@rel='next']/@href"):
        lines += lines_behind(client, f"/dashboard/rows/{following}")
    return lines


def call(workspace, purpose, cost, **fields):
    Usage.objects.create(
        workspace=workspace, purpose=purpose, model="m", input_tokens=1, output_tokens=1, cost=Decimal(cost),
        milliseconds=1, **fields,
    )  # fmt: skip


def dropped_at(mailbox, at):
    return Message.objects.create(
        workspace=mailbox.workspace, mailbox=mailbox, identity=str(at), state=State.DROPPED, received_at=at
    )


def send(desk, draft, by, *texts):
    for text in texts:
        drafts.edit(draft, text, by=by)
    drafts.release(draft, by=by)
    desk.run_later()


def ago(**span):
    return timezone.now() - timedelta(**span)


@pytest.fixture
def client(client, manager):
    client.force_login(manager)
    return client


@pytest.fixture
def mailbox(workspace):
    return Mailbox.objects.create(workspace=workspace, address="help@tern.example")


@pytest.fixture
def a_day_of_work(desk, staff):
    desk.mail(QUESTION, sender="ana@post.example", received_at=ago(minutes=2))
    desk.mail(NEWSLETTER, sender="news@paddling.example", List_Unsubscribe="<mailto:leave@paddling.example>")
    drafts.discard(desk.held(ANGRY, sender="fay@post.example"), by=staff)
    desk.held(ANGRY, sender="bo@post.example")
    send(desk, desk.held(sender="cy@post.example", received_at=ago(hours=2)), staff, "Tours start in May.")
    send(desk, desk.held(sender="di@post.example", received_at=ago(hours=3)), staff)
    call(desk.workspace, "draft", "1.25")
    call(desk.workspace, "draft", "0.50")
    call(desk.workspace, "second_opinion", "0.25")


def test_the_figures_say_what_happened(client, a_day_of_work):
    assert headlines(client) == {
        "Received": "6",
        "Dropped": "1",
        "Sent automatically": "1",
        "Held": "4",
        "First reply": "≤ 4 hours",
        "Drafts edited": "50%",
    }
    assert bars(client, "holds") == {"Low confidence": "2", "Escalated": "2"}
    assert bars(client, "first_replies") == {"1 to 5 minutes": "1", "1 to 4 hours": "2"}
    assert bars(client, "edits") == {"Edited": "1", "Sent as written": "1"}
    assert bars(client, "gaps") == {Gap.objects.get().question: "2"}
    assert bars(client, "spend") == {"Draft": "1.75", "Second opinion": "0.25"}


def test_every_figure_links_to_as_many_rows_as_it_says(client, a_day_of_work, monkeypatch):
    monkeypatch.setattr(rows, "PAGE_SIZE", 4)
    page = read(client, "/dashboard/?days=7")
    said = {}
    for link in page.xpath("//main//a[starts-with(@href, '/dashboard/rows/')]"):
        url = link.get("href")
        if "measure=spend" in url:
            costs = sum(Decimal(line.split()[-1]) for line in lines_behind(client, url))
            assert f"{costs:.2f}" in words(link).split()
            continue
        shown = link.xpath("b/text() | strong/text()") or [link.get("title") or link.text]
        if not shown[0].isdecimal() and link.find("small") is not None:
            shown = [link.find("small").text]  # A median or a share, with its count beneath.
        count = next(word for word in shown[0].rpartition(":")[2].split() if word.isdecimal())
        said[url] = int(count)
        assert len(lines_behind(client, url)) == said[url], url
    assert len(said) > 60
    assert max(said.values()) == 6


def test_a_day_ends_at_the_workspaces_midnight_even_after_its_zone_changes(client, workspace, mailbox):
    day = timezone.localdate(ago(days=3), UTC)
    dropped_at(mailbox, datetime.combine(day, time(23, 30), UTC))

    def days_with_mail():
        headlines(client)
        return list(Tally.objects.values_list("day", "count"))

    assert days_with_mail() == [(day, 1)]
    Workspace.objects.update(time_zone="Asia/Tokyo")
    while StaleDay.objects.exists():
        tallies.sweep()
    assert days_with_mail() == [(day + timedelta(days=1), 1)]


def test_each_period_starts_at_the_midnight_of_its_first_day(client, workspace, mailbox):
    for length in (7, 30, 90):
        midnight = datetime.combine(Period.until_today(length, workspace.zone).first, time.min, UTC)
        dropped_at(mailbox, midnight)
        dropped_at(mailbox, midnight - timedelta(seconds=1))

    assert [headlines(client, days)["Received"] for days in (7, 30, 90, "nonsense")] == ["1", "3", "5", "3"]


def test_a_forward_or_a_note_that_we_have_the_mail_is_no_reply(client, desk, staff):
    desk.policy(acknowledge=True)
    draft = desk.held()
    outreach.forward(draft.thread, "colleague@tern.example", "Yours?", by=staff)
    desk.run_later()

    assert len(desk.sent) == 2
    figures = headlines(client)
    assert [figures[name] for name in ("Received", "Sent automatically", "Held")] == ["1", "0", "1"]
    assert figures["First reply"] == figures["Drafts edited"] == "–"


def test_merged_threads_have_one_first_reply(client, desk, staff):
    first = desk.mail(subject="Paddles", received_at=ago(days=2))
    second = desk.mail(subject="Warranty", received_at=ago(minutes=2))
    assert bars(client, "first_replies") == {"1 to 5 minutes": "1", "1 to 3 days": "1"}

    handling.merge(fresh(first.thread), fresh(second.thread), by=staff)

    assert bars(client, "first_replies") == {"1 to 3 days": "1"}


def test_an_edit_that_is_typed_back_is_no_edit(client, desk, staff):
    draft = desk.held()
    send(desk, draft, staff, "Let me think.", draft.latest().text)

    assert bars(client, "edits") == {"Sent as written": "1"}


def test_an_answered_gap_gives_way_to_the_next(client, desk, monkeypatch):
    monkeypatch.setattr("assistant.dashboard.figures.GAPS_AT_ONCE", 1)
    desk.held(UNKNOWN, sender="bo@post.example")
    desk.held(UNKNOWN, sender="cy@post.example")
    desk.held("Is there a car park at your shop?")
    tours, parking = Gap.objects.order_by("created_at")
    assert list(bars(client, "gaps").items()) == [(tours.question, "2"), (parking.question, "1")]

    gaps.answer(tours, tours.question, "We run moonlight tours in May.")

    assert bars(client, "gaps") == {parking.question: "1"}


def test_erased_mail_leaves_the_figures(client, desk):
    desk.mail(sender="ana@post.example")
    erased = desk.held(sender="bo@post.example").thread
    assert (headlines(client)["Received"], headlines(client)["Held"]) == ("2", "1")

    Thread.objects.filter(pk=erased.pk).delete()

    assert (headlines(client)["Received"], headlines(client)["Held"]) == ("1", "0")
    assert bars(client, "gaps") == {}


def test_only_a_manager_sees_the_spend(client, workspace, mailbox, staff):
    dropped_at(mailbox, timezone.now())
    call(workspace, "draft", "7.77")
    [url] = read(client, "/dashboard/").xpath("//section[@aria-labelledby='spend']//li/a/@href")

    client.force_login(staff)

    assert "7.77" not in words(read(client, "/dashboard/"))
    assert client.get(url).status_code == 403


def test_another_workspace_sees_none_of_it(client, a_day_of_work, outsider):
    tiles = read(client, "/dashboard/").xpath("//div[@class='dash-headlines']/a/@href")
    [gap] = read(client, "/dashboard/").xpath("//section[@aria-labelledby='gaps']//li/a/@href")

    client.force_login(outsider)

    assert "No mail in the last 30 days" in words(read(client, "/dashboard/"))
    assert [lines_behind(client, url) for url in tiles] == [[]] * 6
    assert client.get(gap).status_code == 404


def test_a_customers_words_stay_text(client, desk):
    desk.held(subject="<b>Tours</b>", sender='"<img src=x>" <bo@post.example>')
    received = read(client, "/dashboard/").xpath("//div[@class='dash-headlines']/a/@href")[0]

    [line] = lines_behind(client, received)

    assert "<img src=x> <b>Tours</b>" in line


@pytest.mark.parametrize(
    "fault", [{"measure": "x"}, {"first": "soon"}, {"last": "9999-12-31"}, {"key": "\0"}, {"measure": "gaps"}]
)
def test_a_mangled_link_is_not_found(client, fault):
    query = {"measure": "mail", "key": "dropped", "first": "2026-01-01", "last": "2026-01-02"}

    assert client.get("/dashboard/rows/", query).status_code == 200
    assert client.get("/dashboard/rows/", query | fault).status_code == 404


def test_a_backlog_is_counted_in_slices_and_the_page_says_so(client, mailbox):
    for days in range(tallies.DAYS_AT_ONCE + 2):
        dropped_at(mailbox, ago(days=days))

    assert "still being counted" in words(read(client, "/dashboard/"))
    assert headlines(client)["Received"] == str(tallies.DAYS_AT_ONCE + 2)
    assert "still being counted" not in words(read(client, "/dashboard/"))


def test_the_sweep_forgets_old_days_and_deleted_workspaces(mailbox, other_workspace):
    dropped_at(mailbox, ago(days=200))
    call(other_workspace, "draft", 1)
    other_workspace.delete()
    assert StaleDay.objects.exists()

    tallies.sweep()

    assert not StaleDay.objects.exists()
    assert not Tally.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_mail_that_commits_after_its_day_was_counted_is_counted_next_time(client, mailbox):
    stored, counted = threading.Event(), threading.Event()

    def store_slowly():
        with transaction.atomic():
            dropped_at(mailbox, timezone.now())
            stored.set()
            counted.wait(60)
        connection.close()

    writer = threading.Thread(target=store_slowly)
    writer.start()
    stored.wait(60)
    dropped_at(mailbox, timezone.now())
    during = headlines(client)["Received"]
    counted.set()
    writer.join()

    assert (during, headlines(client)["Received"]) == ("1", "2")
