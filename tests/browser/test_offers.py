from playwright.sync_api import expect

from autonomy.models.offers import Offer
from knowledge.models import Fact, Gap
from mail.models import Message
from memory.models import Memory
from tests.browser.axe import serious_faults
from tests.support.desk import QUESTION, UNKNOWN
from tests.support.mailroom import eml
from tests.support.running import eventually

REPLY = """Dear Ana,

Paddles have a 3-year warranty.

Guided moonlight tours of the estuary leave every Friday at 9pm. Your order 48213 left us on Monday."""


def test_a_corrected_reply_is_offered_and_learned_with_one_click_each(desk, mailroom, staff, open_page):
    mailroom.deliver(eml(f"{QUESTION} {UNKNOWN}", "Tours"))
    eventually(Message.objects.filter(state="held").exists)
    page = open_page(staff)
    page.get_by_role("link", name="Tours").click()
    page.get_by_label("Reply to").fill(REPLY)
    page.get_by_role("button", name="Send", exact=True).click()

    expect(page.get_by_role("link", name="3 offers to learn")).to_be_visible()
    page.get_by_role("link", name="3 offers to learn").click()
    expect(page.get_by_label("Answer")).to_have_value(
        "Guided moonlight tours of the estuary leave every Friday at 9pm."
    )
    assert serious_faults(page) == []
    page.get_by_role("link", name="Ana Ruiz: Tours").first.click()
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("button", name="Add to knowledge", exact=True).click()
    expect(page.get_by_text("the gap is closed")).to_be_visible()
    page.goto("/offers/")
    page.get_by_label("Applies").select_option(label="For everyone")
    page.get_by_role("button", name="Remember it").click()
    expect(page.get_by_text("Kept in memory")).to_be_visible()
    page.get_by_role("button", name="Correct the Fact").click()
    expect(page.get_by_text("The Fact is corrected")).to_be_visible()

    assert not Offer.waiting(desk.workspace).exists()
    assert Gap.objects.get().answer
    assert Memory.objects.get(tier=0).tags == ["tone:formal"]
    assert Fact.objects.get(version=2).text == "Paddles have a 3-year warranty."
