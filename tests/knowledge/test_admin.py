from django.core.files.uploadedfile import SimpleUploadedFile

from knowledge import sources
from knowledge.models import Conflict, Fact, Gap, Source
from tests.support.desk import ANSWER, UNKNOWN, fresh
from tests.support.visiting import admin_url, as_user, submit, words


def test_an_uploaded_source_links_to_its_facts(staff):
    client = as_user(staff)
    upload = SimpleUploadedFile("care.md", b"# Care\n\nRinse your kayak after each trip.")
    submit(client, admin_url("knowledge_source_add"), file=upload)
    page = client.get(Source.objects.get().get_absolute_url())
    assert Fact.objects.get().get_absolute_url() in page.text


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
    conflict = Conflict.objects.get()
    submit(as_user(staff), admin_url("knowledge_conflict_change", conflict), keep="second")
    assert (fresh(conflict.first).retired, fresh(conflict.second).retired) == (True, False)


def test_adding_a_file_never_replaces_another_source_of_the_same_name(staff):
    client = as_user(staff)
    for text in (b"Rinse your kayak after each trip.", b"Store paddles upright."):
        page = submit(client, admin_url("knowledge_source_add"), file=SimpleUploadedFile("notes.md", text))
    assert "To replace it, open it and upload the file there" in words(page)
    assert Fact.objects.get().text == "Rinse your kayak after each trip."
