import re

import pytest
from playwright.sync_api import expect

from assistant.dashboard import tallies
from tests.browser.axe import serious_faults
from tests.conftest import PASSWORD
from tests.support.desk import ANGRY, ANSWER, KNOWLEDGE, QUESTION, UNKNOWN
from tests.support.mailroom import CUSTOMER, SUPPORT, eml, text_of
from tests.support.running import eventually


def start(page, step):
    page.get_by_role("link", name=step, exact=True).and_(page.locator("#checklist a")).click()


def save(page):
    with page.expect_navigation():
        page.locator("[name=_save]").click()


def back_at_the_checklist(page, done):
    page.locator("#nav-sidebar").get_by_role("link", name="Getting started").click()
    expect(page.locator("#checklist")).to_contain_text(f"{done} of 5 done")


def test_a_manager_gets_from_an_empty_installation_to_an_automatic_reply(mailroom, serve, open_page):
    page = open_page()
    page.goto(re.search(r"/welcome/\w+/", serve.output)[0])
    page.get_by_label("Business name").fill("Tern Kayaks")
    page.get_by_label("Time zone").select_option("Europe/London")
    page.get_by_label("Your name").fill("Mel")
    page.get_by_label("Your email address").fill("mel@tern.example")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.locator("#checklist")).to_contain_text("0 of 5 done")

    start(page, "Add knowledge")
    page.fill("[name=title]", "Our terms")
    page.fill("[name=text]", KNOWLEDGE)
    save(page)
    back_at_the_checklist(page, 1)

    start(page, "Connect a mailbox")
    for name, value in (mailroom.settings | {"address": SUPPORT, "signature": "The Tern team"}).items():
        (page.select_option if name.endswith("security") else page.fill)(f"[name={name}]", str(value))
    save(page)
    back_at_the_checklist(page, 2)

    start(page, "Try a question")
    page.get_by_label("What might a customer write?").fill(QUESTION)
    page.get_by_role("button", name="Try it").click()
    expect(page.locator(".sentences .supported")).to_contain_text(ANSWER)
    expect(page.locator("#trial")).to_contain_text("held only because auto-send is off")
    page.get_by_role("link", name="Back to the checklist").click()
    expect(page.locator("#checklist")).to_contain_text("3 of 5 done")

    mailroom.deliver(eml(QUESTION, "Paddles", "bo@post.example"))
    expect(page.locator("#checklist")).not_to_contain_text("None is waiting yet")
    assert mailroom.sent == []
    start(page, "Review drafts")
    page.get_by_role("link", name="Paddles").click()
    expect(page.locator(".draft")).to_contain_text("Auto-send is off for this channel")
    page.get_by_role("button", name=re.compile(r"^Send\b")).first.click()
    [reviewed] = eventually(lambda: list(mailroom.sent))
    assert (reviewed["To"], reviewed["Auto-Submitted"]) == ("bo@post.example", None)
    back_at_the_checklist(page, 4)

    start(page, "Turn on auto-send")
    page.check("[name=auto_send_email]")
    save(page)
    expect(page.get_by_role("heading", name="1 would now go out")).to_be_visible()
    with page.expect_navigation():
        page.get_by_role("button", name="Save this change").click()
    mailroom.deliver(eml("How long does delivery take?", "Delivery"))
    [automatic] = eventually(lambda: mailroom.sent[1:])
    assert (automatic["To"], automatic["Auto-Submitted"]) == (CUSTOMER, "auto-replied")
    assert "Delivery takes 4 working days." in text_of(automatic)
    assert "The Tern team" in text_of(automatic)

    page.goto("/")
    expect(page).to_have_url(re.compile("/inbox/$"))
    tile = page.locator(".dash-headlines a", has_text="Sent automatically")
    eventually(lambda: page.goto("/dashboard/") and tile.locator("strong").inner_text() == "1")
    tile.click()
    expect(page.locator(".dash-lines li")).to_contain_text(["Delivery"])


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
def test_the_first_hours_pages_fit_the_screen_and_pass_axe(desk, manager, open_page, width, scheme):
    page = open_page(manager, viewport={"width": width, "height": 900}, color_scheme=scheme)

    def faults():
        overflows = page.evaluate("document.documentElement.scrollWidth > innerWidth")
        return [*serious_faults(page), *["wider than the screen"] * overflows]

    for url in ("/start/", "/dashboard/", "/try/"):
        page.goto(url)
        assert faults() == [], url
    page.get_by_label("What might a customer write?").fill(f"{QUESTION} {UNKNOWN}")
    page.get_by_role("button", name="Try it").click()
    expect(page.locator(".trial-finding")).to_have_count(2)
    assert faults() == []

    for number, text in enumerate((QUESTION, UNKNOWN, ANGRY)):
        desk.take(text, sender=f"customer{number}@post.example")
    eventually(lambda: desk.sent and desk.mailbox.threads.filter(state="held").count() == 2)
    eventually(lambda: not tallies.is_behind(desk.workspace), "the sweep has counted the mail")
    page.goto("/dashboard/")
    page.get_by_text("As a table").click()
    assert faults() == []
    page.locator(".dash-headlines a").first.click()
    expect(page.locator(".dash-lines li")).to_have_count(3)
    assert faults() == []
