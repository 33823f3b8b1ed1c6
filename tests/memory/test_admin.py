import pytest
from django.urls import reverse

from mail.models import Contact, Mailbox
from memory.models import Memory, Tier
from tests.support.desk import fresh
from tests.support.visiting import admin_url, as_user, submit, words


def test_the_picker_writes_each_directive_and_reads_it_back(staff):
    client = as_user(staff)
    picked = {"review": "on", "never_say": "free\r\n\r\nno: never", "max_words": 80, "language": "de"}
    submit(client, admin_url("memory_memory_add"), key="Style", tone="Formal", **picked)
    row = Memory.objects.get()
    tags = ["review", "never-say:free", "never-say:no: never", "max-words:80", "language:de", "tone:formal"]
    assert row.tags == tags
    submit(client, row.get_absolute_url(), review=False, block="on")
    assert fresh(row).tags == ["block", *tags[1:]]


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ({"tone": "very formal"}, "Give one word"),
        ({"max_words": 0}, "greater than or equal to 1"),
        ({"never_say": "x" * 200}, "at most 180 characters"),
        ({"tier": Tier.CONTACT.value, "block": "on"}, "Choose the contact"),
        ({}, "Write what to remember"),
    ],
)
def test_a_faulty_row_is_refused_and_keeps_what_was_typed(staff, typed, fault):
    page = submit(as_user(staff), admin_url("memory_memory_add"), key="my key", **typed)
    assert fault in words(page)
    assert 'value="my key"' in page.text
    assert not Memory.objects.exists()


def test_what_applies_shows_the_winner_what_it_overrode_and_what_is_in_force(workspace, staff, outsider):
    mailbox = Mailbox.objects.create(workspace=workspace, address="help@tern.example")
    ana = Contact.objects.create(workspace=workspace, address="ana@post.example")
    Memory.objects.create(workspace=workspace, key="tone", text="Warm.", tags=["tone:friendly", "review"])
    Memory.objects.create(
        workspace=workspace, tier=Tier.CONTACT, contact=ana, key="tone", text="Stiff.", tags=["tone:formal"]
    )
    url, in_force = reverse("what-applies"), "//*[contains(@class, 'in-force')]"
    page = as_user(staff).get(url, {"contact": ana.address})
    assert "tone Wins Contact: ana@post.example Stiff." in words(page)
    assert "tone Overridden Workspace: Everyone Warm." in words(page)
    assert words(page, in_force) == "Every draft is held, by tone (Everyone) Tone: formal"
    assert words(as_user(staff).get(url), in_force).endswith("Tone: friendly")
    assert "Warm" not in words(as_user(outsider).get(url, {"mailbox": mailbox.pk, "contact": ana.address}))
