import os
from pathlib import Path

from playwright.sync_api import expect

from autonomy import drafts
from autonomy.models import Draft
from knowledge.models import Gap
from mail.models import Message
from tests.support.desk import ANSWER
from tests.support.mailroom import eml, text_of
from tests.support.rows import drafted
from tests.support.running import PATIENCE_SECONDS, eventually

WORDINGS = {
    "Ana": ("Canoes", "Do you offer storage for boats over the winter?"),
    "Bo": ("A question", "Does your yard take kayaks in for winter storage?"),
    "Cy": ("Hello", "I have no room at home. Is there somewhere at your place to keep a kayak in winter?"),
    "Di": ("Storage", "is winter kayak storage available"),
    "Ed": ("Off season", "Would you be able to store my boat for the winter?"),
}
STORAGE = "Yes, we store kayaks and other boats over the winter, from November to March, in our dry shed."
RIGHT = "Paddles have a 3-year warranty."


def look(page, name):
    """Keeps a wide and a phone-sized picture, if SCREENSHOTS names a folder."""
    for width in (390, 1440):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{width}.png", animations="disabled")


def test_five_customers_ask_one_thing_and_it_is_answered_once(desk, mailroom, staff, open_page):
    desk.policy(auto_send_email=False)
    for name, (subject, text) in WORDINGS.items():
        mailroom.deliver(eml(text, subject, f"{name} <{name.lower()}@post.example>"))
        eventually(Message.objects.filter(sender_name=name).exclude(state="waiting").exists)
    assert [[one.question for one in gap.askings.all()] for gap in Gap.objects.all()][1:] == []
    page = open_page(staff)

    page.goto("/admin/knowledge/gap/")
    expect(page.locator("td.field-waiting")).to_have_text(["5"])
    page.goto(Gap.objects.get().get_absolute_url())
    look(page, "gap")
    page.goto(Message.objects.get(sender="ana@post.example").thread.get_absolute_url())
    page.get_by_role("button", name="Answer the gap").click()
    page.get_by_role("textbox", name="Answer").fill(STORAGE)
    page.get_by_role("button", name="Add to knowledge and draft again").click()

    expect(page.locator("#waiters h2")).to_contain_text("5 customers were waiting")
    expect(page.locator("#waiters")).not_to_contain_text("Drafting", timeout=1000 * PATIENCE_SECONDS)
    look(page, "answered")
    expect(page.locator("#waiters h2")).to_have_text("5 customers were waiting; 5 drafts are ready")
    page.locator("#waiters").get_by_role("link", name="Cy").click()
    expect(page.locator(".sentences .supported").last).to_contain_text("November to March")
    assert mailroom.sent == []

    desk.policy(auto_send_email=True)
    mailroom.deliver(eml("Is there winter storage for my boat?", sender="Flo <flo@post.example>"))
    [sent] = eventually(lambda: mailroom.sent)
    assert sent["To"] == "flo@post.example"
    assert "November to March" in text_of(sent)


def test_a_fact_is_corrected_and_those_who_were_told_it_get_corrections(desk, mailroom, staff, open_page):
    fact = desk.source.facts.get(text=ANSWER)
    desk.take(sender="Ana <ana@post.example>")
    drafts.release(drafted(desk.mailbox, "Bo", fact), by=staff)
    drafts.release(drafted(desk.mailbox, "Cy", desk.source.facts.get(text__contains="4 working")), by=staff)
    drafted(desk.mailbox, "Di", fact)
    page = open_page(staff)
    eventually(lambda: Draft.objects.filter(status="sent").count() == 3)

    page.goto(desk.source.get_absolute_url())
    page.get_by_role("link", name=ANSWER).click()
    page.locator(".editor textarea").fill(RIGHT)
    page.get_by_role("button", name="Save the Fact").click()
    expect(page.get_by_text("2 customers were told an earlier version of")).to_be_visible()
    look(page, "source")
    page.get_by_role("link", name="See who").click()

    rows = page.locator("#told li")
    assert sorted(rows.get_by_role("link").all_inner_texts()) == ["Ana", "Bo"]
    expect(rows).to_contain_text([ANSWER, ANSWER])
    look(page, "told")
    page.get_by_role("button", name="Draft 2 corrections").click()
    expect(rows.locator(".badge")).to_have_text(["Correction held"] * 2)

    rows.get_by_role("link", name="Ana").click()
    expect(page.locator(".draft")).to_contain_text("Corrects what this customer was told")
    assert all(said in page.get_by_label("Reply to").input_value() for said in (f"“{ANSWER}”", RIGHT))
    look(page, "correction")
    assert len(mailroom.sent) == 3
