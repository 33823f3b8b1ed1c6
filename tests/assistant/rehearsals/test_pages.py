import pytest
from django.urls import reverse

from assistant.models import Chunk, Rehearsal
from tests.support.desk import fresh
from tests.support.mailroom import eml
from tests.support.rehearsing import mbox, upload
from tests.support.visiting import as_user, submit, words

FILES = '[["old.mbox", 10]]'


@pytest.fixture
def rehearsal(workspace):
    return upload(workspace, mbox(eml("Hello")))


def test_a_chat_model_is_said_to_be_paid_for_and_the_builtin_writer_is_offered(manager, model):
    client, url = as_user(manager), reverse("rehearsals")
    assert "every call is paid for" in words(client.get(url))
    for writer in ("builtin", "model"):
        urls = submit(client, url, writer=writer, listing=FILES).json()
        assert Rehearsal.objects.get().uses_model == (writer == "model")
        client.post(urls["delete"])
    # A page from before the model was added has no such choice, and must not start paid work.
    assert "required" in words(submit(client, url, writer=False, listing=FILES))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"listing": '{"a": 1}'}, "choose the files again"),
        ({"listing": FILES, "staff_addresses": "Sam"}, "“sam” is not an address or a domain"),
        ({}, "Choose an mbox file"),
    ],
)
def test_a_bad_start_says_why(manager, typed, cause):
    assert cause in words(submit(as_user(manager), reverse("rehearsals"), **typed))
    assert not Rehearsal.objects.exists()


def test_held_mail_is_paged_by_reason_and_stays_text(manager, rehearsal):
    for number in range(23):
        rehearsal.mails.create(
            workspace=rehearsal.workspace,
            number=number,
            identity=number,
            outcome="hold",
            code="low_confidence" if number else "pricing",
            text=f"<b>Mail {number}</b>",
        )
    query = {"show": "hold", "reason": "low_confidence", "page": 2}
    page = as_user(manager).get(rehearsal.get_absolute_url(), query)
    assert words(page, "//nav[@aria-label='Reasons']/a") == "Every reason Low confidence · 22 Pricing · 1"
    assert words(page, "//article//p[@class='words']") == "<b>Mail 21</b> <b>Mail 22</b>"


def test_cancelling_deletes_the_upload_and_is_for_this_workspaces_managers(
    manager, staff, outsider, rehearsal
):
    url = reverse("rehearsal-cancel", args=[rehearsal.pk])
    assert [as_user(user).post(url).status_code for user in (staff, outsider)] == [403, 404]
    assert Chunk.objects.exists()
    assert "Cancelled" in words(as_user(manager).post(url, follow=True))
    assert fresh(rehearsal).finished
    assert not Chunk.objects.exists()
