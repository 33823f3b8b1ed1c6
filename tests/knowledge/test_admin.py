from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from lxml import html

from knowledge import facts, sources
from knowledge.models import Disagreement, Fact, Gap, Source
from mail.models import Mailbox
from tests.support.desk import ANSWER, UNKNOWN, fresh
from tests.support.visiting import admin_url, as_user, submit, words


def test_a_sources_page_marks_each_fact_in_its_text(desk, staff):
    table = "| Kayak | Length (m) | Seats | Weight (kg) |\n| Tern | 4 | 1 | 20 |\n| Auk | 5 | 2 | 31 |"
    source = sources.save(desk.source, "Kayaks", f"# Kayaks\n\nRinse <b>after</b> use. Store dry.\n\n{table}")
    added = facts.add(source, "Kayaks float.", by=staff)
    page = as_user(staff).get(source.get_absolute_url())
    assert words(page, "//div[@class='marked']//p") == "Rinse <b>after</b> use. Store dry. Kayaks float."
    assert words(page, "//div[@class='marked']//tr[3]/td") == "Auk 5 2 31"
    assert words(page, f"//a[@href='{added.get_absolute_url()}']") == "Kayaks float."
    assert words(page, "//div[@class='marked']//tr[1]//a") == ""


def test_a_long_source_is_shown_in_parts_and_not_offered_for_typing(workspace, staff):
    text = "\n\n".join(["Paddles float.", *[f"#{' Chapter' * 100}"] * 300, "Anchors sink."])
    client, url = as_user(staff), sources.add_text(workspace, "Manual", text).get_absolute_url()
    assert words(client.get(url), "//a[contains(@class, 'fact')]") == "Paddles float."
    assert words(client.get(f"{url}?part=99"), "//a[contains(@class, 'fact')]") == "Anchors sink."
    assert 'name="text"' not in client.get(url).text
    assert submit(client, url, internal="on").status_code == 302
    assert (Source.objects.get().internal, Source.objects.get().text) == (True, text)


def test_a_fact_is_corrected_retired_and_restored_in_its_place(desk, staff):
    client, fact = as_user(staff), Fact.objects.get(text=ANSWER)
    thread = desk.mail().thread

    def post(**data):
        return client.post(reverse("fact-in-place", args=[fact.pk]), data, headers={"HX-Request": "true"})

    post(version=1, text="Paddles have a 3-year warranty.")
    stale = post(version=1, text="Mine").text
    assert "Somebody has just changed this Fact" in stale
    assert ">Mine</textarea>" in stale
    assert thread.get_absolute_url() in stale
    assert f"an earlier version: “{ANSWER}”" in stale
    post(version=2, do="retire")
    assert fresh(fact).retired
    post(version=3, do="restore")
    assert (fresh(fact).retired, fresh(fact).text) == (False, "Paddles have a 3-year warranty.")


def test_a_source_is_limited_to_a_mailbox_of_its_own_workspace(desk, staff, other_workspace):
    client, url = as_user(staff), desk.source.get_absolute_url()
    theirs = Mailbox.objects.create(workspace=other_workspace, address="a@other.example", connected=False)
    assert "Select a valid choice" in words(submit(client, url, mailboxes=theirs.pk))
    submit(client, url, mailboxes=desk.mailbox.pk, ends_on="2031-01-02")
    submit(client, url, title="Terms")
    source = fresh(desk.source)
    assert (source.title, source.mailboxes, str(source.ends_on)) == ("Terms", [desk.mailbox.pk], "2031-01-02")


def test_saving_a_page_that_has_been_open_a_while_undoes_nothing_that_came_since(desk, staff):
    client, url = as_user(staff), desk.source.get_absolute_url()
    [form] = html.fromstring(client.get(url).text).xpath("//main//form[@method='post']")
    opened = {name: value.replace("\n", "\r\n") for name, value in form.form_values()}
    sources.revise(desk.source, title="Newer", text="Paddles float.", internal=True)
    assert client.post(url, opened | {"ends_on": "2031-01-02"}).status_code == 302
    assert "Its text has changed since" in words(client.post(url, opened | {"text": "Paddles sink."}))
    source = fresh(desk.source)
    assert (source.title, source.text, source.internal) == ("Newer", desk.source.text, True)
    assert str(source.ends_on) == "2031-01-02"
    submit(client, url, text="Paddles sink.", internal=False)
    assert (fresh(source).text.strip(), fresh(source).internal) == ("Paddles sink.", False)


def test_a_file_replaces_a_source_from_its_page(desk, staff):
    upload = SimpleUploadedFile("care.md", b"# Care\n\nRinse your kayak after each trip.")
    submit(as_user(staff), desk.source.get_absolute_url(), file=upload)
    desk.run()
    assert [fact.text for fact in desk.source.facts.filter(retired=False)] == [
        "Rinse your kayak after each trip."
    ]
    listed = as_user(staff).get(admin_url("knowledge_source_changelist"))
    assert words(listed, "//td[contains(@class, 'field-origin')]") == "care.md"


def test_a_corrected_fact_shows_its_versions_and_its_place(desk, staff):
    client, url = as_user(staff), Fact.objects.get(text=ANSWER).get_absolute_url()
    submit(client, url, text="Paddles have a 3-year warranty.")
    page = client.get(url)
    assert words(page, "//mark") == ANSWER
    assert "3-year warranty.Version 2 · Sam" in words(page)
    assert f"{ANSWER}Version 1 · From the Source" in words(page)


def test_gaps_are_ranked_by_customers_waiting_and_an_answer_closes_one(desk, staff):
    desk.held("Do you sell gift vouchers for birthdays?", sender="cy@post.example")
    desk.held(UNKNOWN)
    desk.held(UNKNOWN, sender="bo@post.example")
    client, url = as_user(staff), admin_url("knowledge_gap_changelist")
    page = client.get(url)
    assert words(page, "//td[contains(@class, 'field-waiting')]") == "2 1"
    assert words(page, "//td[contains(@class, 'field-asked')]").startswith(f"“{UNKNOWN}”")

    gap = Gap.objects.get(question=UNKNOWN)
    submit(client, gap.get_absolute_url(), reply="We run moonlight tours in May.")
    assert "moonlight tours in May" in fresh(gap).answer.text
    assert words(client.get(url), "//td[contains(@class, 'field-waiting')]") == "1"
    assert "That gap is gone" in words(client.post(gap.get_absolute_url(), {"reply": "No."}, follow=True))


def test_settling_a_disagreement_retires_the_other_fact(workspace, staff):
    for title, days in (("Returns", 30), ("Returns policy", 14)):
        sources.add_text(workspace, title, f"You can return an unused kayak within {days} days of delivery.")
    disagreement = Disagreement.objects.get()
    submit(as_user(staff), admin_url("knowledge_disagreement_change", disagreement), keep="second")
    assert (fresh(disagreement.first).retired, fresh(disagreement.second).retired) == (True, False)
