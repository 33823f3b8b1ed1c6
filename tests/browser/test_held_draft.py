from playwright.sync_api import expect

from mail.models import Message
from tests.support.desk import ANSWER, QUESTION, UNKNOWN
from tests.support.mailroom import CUSTOMER, eml, text_of
from tests.support.running import eventually


def test_a_held_draft_is_edited_and_sent_and_arrives(desk, mailroom, staff, open_page):
    name = '"<img src=x onerror=alert(1)>"'
    mailroom.deliver(eml(f"{QUESTION} {UNKNOWN}", "<b>Tours</b>", f"{name} <{CUSTOMER}>"))
    eventually(Message.objects.filter(state="held").exists)
    page = open_page(staff)

    page.get_by_role("link", name="<b>Tours</b>").click()
    expect(page.locator(".draft")).to_contain_text("below the 80% threshold")
    expect(page.locator(".sentences .supported")).to_contain_text(ANSWER)
    expect(page.locator(".sentences .supported")).to_contain_text("Tern Kayaks")
    page.get_by_label("Reply to").fill(f"Hello Ana,\n\n{ANSWER} Moonlight tours start in May.")
    page.get_by_role("button", name="Send", exact=True).click()

    [sent] = eventually(lambda: mailroom.sent)
    assert sent["To"] == CUSTOMER
    assert text_of(sent) == f"Hello Ana,\n\n{ANSWER} Moonlight tours start in May.\n\nThe Tern team"
