import zipfile

from playwright.sync_api import expect

from mail.inbound import receive
from mail.models import Contact, Message
from tests.support.desk import UNKNOWN
from tests.support.mailroom import eml
from tests.support.running import eventually
from tests.support.visiting import admin_url


def test_a_manager_downloads_a_contact_and_erases_them(desk, manager, open_page):
    receive(desk.mailbox, raw := eml(UNKNOWN))
    eventually(Message.objects.filter(state="held").exists)
    page = open_page(manager)
    page.goto(admin_url("mail_contact_change", Contact.objects.get()))
    with page.expect_download() as download:
        page.get_by_role("button", name="Export as a zip").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        assert [archive.read(name) for name in archive.namelist() if name.endswith(".eml")] == [raw]
    page.get_by_role("link", name="Erase…").click()
    expect(page.get_by_text("Not finished yet: 1 unanswered mail")).to_be_visible()
    page.get_by_label("I understand").check()
    page.get_by_role("button", name="Erase this contact").click()
    expect(page.get_by_text("Erased the contact: 1 thread, 1 mail, 1 draft.")).to_be_visible()
    assert not Message.objects.exists()
