from playwright.sync_api import expect

from assistant.models import Chunk, Rehearsal
from mail.models import Thread
from tests.browser.axe import serious_faults
from tests.support.desk import ANGRY, ANSWER, QUESTION, UNKNOWN
from tests.support.mailroom import eml
from tests.support.rehearsing import mbox, staff_reply

TOURS = "We run guided moonlight tours of the estuary every Friday in summer."
OLD_MAIL = mbox(
    staff_reply("Hi Ana,\n\nTwo years, on every paddle.\n\nSam", "<1@post.example>"),
    eml(QUESTION, subject="Paddles", message_id="<1@post.example>"),
    eml(UNKNOWN, subject="Tours", message_id="<2@post.example>"),
    staff_reply(f"Hi Ana,\n\n{TOURS}\n\nSam", "<2@post.example>"),
    eml("Do you offer guided tours of the estuary by moonlight?", sender="bo@post.example"),
    eml(ANGRY, subject="Enough", sender="cy@post.example"),
    eml("I am away until Monday.", subject="Out of office", Auto_Submitted="auto-replied"),
)


def start(page, name, content):
    page.locator("#picker").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    page.get_by_role("button", name="Start the rehearsal").click()


def looks_right(page, tmp_path, name):
    assert serious_faults(page) == []
    page.screenshot(path=tmp_path / f"{name}.png")
    page.set_viewport_size({"width": 390, "height": 1100})
    page.screenshot(path=tmp_path / f"{name}-phone.png", animations="disabled")
    assert page.evaluate("document.querySelector('main.ui').scrollWidth <= innerWidth")
    page.set_viewport_size({"width": 1440, "height": 900})


def test_a_manager_rehearses_an_mbox_and_learns_from_it(desk, manager, model, open_page, tmp_path):
    desk.policy(auto_send_email=False)
    page = open_page(manager)
    page.goto("/rehearsals/")
    expect(page.get_by_text("every call is paid for")).to_be_visible()
    page.get_by_label("The built-in writer").check()
    start(page, "old.mbox", b"")
    expect(page.locator("#fault")).to_have_text("old.mbox is empty.")
    start(page, "prices.pdf", b"%PDF-1.7")
    expect(page.locator("#fault")).to_contain_text("prices.pdf holds no mail")
    expect(page.get_by_label("Other addresses")).to_have_value("")
    looks_right(page, tmp_path, "start")

    start(page, "old.mbox", OLD_MAIL)
    expect(page.get_by_role("progressbar", name="Rehearsed")).to_be_visible()
    assert page.get_by_text("Deleted the rehearsal").count() == 0
    page.screenshot(path=tmp_path / "running.png")
    expect(page.locator("#summary .badge")).to_have_text("Done", timeout=180_000)
    expect(page.get_by_role("heading", name="1 of 4 mails that need a reply")).to_be_visible()
    expect(page.locator("article")).to_contain_text(ANSWER)
    expect(page.locator("article")).to_contain_text("Two years, on every paddle.")
    page.get_by_role("link", name="2 Held").click()
    page.get_by_role("link", name="Low confidence · 2").click()
    expect(page.locator("article").first).to_contain_text(TOURS)
    looks_right(page, tmp_path, "held")

    page.get_by_role("button", name="Offer 2 past replies as knowledge").click()
    page.get_by_role("link", name="to review").click()
    expect(page.locator("main.ui")).to_contain_text("moonlight tours")
    page.go_back()
    page.locator("#show-gaps").click()
    expect(page.locator(".entries li")).to_contain_text("Would unlock 2 · asked in 2 mails")
    looks_right(page, tmp_path, "gaps")
    page.get_by_role("link", name="Answer", exact=True).click()
    page.get_by_role("textbox", name="Answer").fill(TOURS)
    page.screenshot(path=tmp_path / "gap.png")
    page.get_by_role("button", name="Add to knowledge").click()
    expect(page.locator(".entries li")).to_contain_text("Answered")

    page.get_by_role("link", name="Delete").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_label("The built-in writer").check()
    start(page, "tours.eml", eml(UNKNOWN))
    expect(page.get_by_role("heading", name="1 of 1 mail that needs a reply")).to_be_visible()
    assert Rehearsal.objects.get().name == "tours.eml"
    assert not desk.sent
    assert not model.prompts
    assert not Thread.objects.exists()
    assert not Chunk.objects.exists()
