from django.urls import reverse
from playwright.sync_api import expect

from autonomy.models import Policy
from knowledge.models import Lookup
from mail.inbound import receive
from mail.models import Mailbox
from tests.support.mailroom import CUSTOMER, SUPPORT, eml
from tests.support.orders import FIELDS, PASSED, PATH, SECRET, SERVER, WHERE, order
from tests.support.running import eventually
from tests.support.website import Website


def test_a_manager_tests_a_lookup_and_staff_see_what_it_finds(open_page, workspace, manager, mailroom):
    mailbox = Mailbox.objects.create(workspace=workspace, address=SUPPORT, **mailroom.settings)
    Policy.of(workspace)
    page = open_page(manager)
    with Website() as shop:
        shop.serve(PATH, order())
        page.goto(reverse("admin:knowledge_lookup_add"))
        for name, value in (FIELDS | {"url": shop.url + "/orders/{reference}"}).items():
            if name != "on":
                page.locator(f"#id_{name}").fill(value)
        page.get_by_role("button", name="Save").click()
        page.get_by_label("A customer's email address").fill(CUSTOMER)
        page.get_by_label("Their reference").fill("TK-1042")
        page.get_by_role("button", name="Test").click()
        expect(page.locator("#lookup-result")).to_contain_text("Fellside Parcels")
        assert SECRET not in page.content()

        page.get_by_role("link", name="Set its receiving server").click()
        page.get_by_text("Proof of the sender").click()
        page.get_by_label("Receiving server").fill(SERVER)
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("heading", name="Test it")).to_be_visible()
        Lookup.objects.update(on=True)

        own, other = (
            receive(mailbox, eml(WHERE, sender=sender, Authentication_Results=PASSED))
            for sender in (CUSTOMER, "eve@post.example")
        )
        eventually(lambda: own.drafts.exists() and other.drafts.exists())

    page.goto(own.thread.get_absolute_url())
    page.locator(".sentences summary", has_text="Status: In transit").click()
    expect(page.locator(".sentences details[open]")).to_contain_text("for this thread alone")
    page.goto(other.thread.get_absolute_url())
    beside = page.get_by_role("region", name="Lookup")
    expect(beside).to_contain_text("This is not the sender's")
    expect(beside).to_contain_text("In transit")
    assert "transit" not in page.locator("#text").input_value()
