from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from connect_site.workspaces import invitations
from knowledge import sources
from knowledge.models import Disagreement, Fact, Gap
from mail.contacting import restrict
from mail.models import Contact, Restriction
from memory.models import Memory
from tests.browser.axe import serious_faults
from tests.support.desk import UNKNOWN
from tests.support.mailroom import CUSTOMER, eml
from tests.support.running import eventually
from tests.support.visiting import admin_url, links_in

WIDE, NARROW = {"width": 1440, "height": 900}, {"width": 390, "height": 844}


@pytest.mark.parametrize(("scheme", "viewport"), [("light", WIDE), ("dark", NARROW)])
def test_axe_finds_nothing_serious_and_nothing_overflows(desk, manager, staff, open_page, scheme, viewport):
    workspace = desk.workspace
    desk.mailroom.deliver(eml(UNKNOWN))
    gap = eventually(Gap.objects.first)
    sources.add_text(workspace, "Warranty", "Paddles have a 3-year warranty.")
    restrict(workspace, CUSTOMER, "unsubscribed", "Asked us by mail")
    Memory.objects.create(workspace=workspace, key="tone", tags=["tone:formal", "review"])
    invitation = invitations.invite(workspace, "nia@tern.example", "staff", by=manager)
    lists = ("mail_contact", "mail_mailbox", "mail_exclusion", "mail_restriction", "knowledge_fact",
             "knowledge_gap", "memory_memory", "ai_chatmodel", "workspaces_membership")  # fmt: skip
    rows = (Contact.objects.get(), Restriction.objects.get(), desk.mailbox, desk.source, Fact.objects.first(),
            gap, Disagreement.objects.get(), invitation)  # fmt: skip
    faults = {}

    def check(page, url=None):
        if url:
            page.goto(url)
        overflows = page.evaluate("document.documentElement.scrollWidth > innerWidth")
        if found := serious_faults(page) + ["Scrolls sideways"] * overflows:
            faults[page.url] = found

    visitor = open_page(color_scheme=scheme, viewport=viewport)
    for url in ("/", "/password/forgot/", urlsplit(invitations.link(invitation)).path):
        check(visitor, url)
    page = open_page(manager, color_scheme=scheme, viewport=viewport)
    for url in (
        *(admin_url(f"{name}_changelist") for name in lists),
        *(admin_url(f"{row._meta.app_label}_{row._meta.model_name}_change", row) for row in rows),
        admin_url("workspaces_membership_delete", staff.memberships.get()),
        f"/memory/applies/?contact={CUSTOMER}",
        "/account/",
        admin_url("memory_memory_add") + "?tier=3",
    ):
        check(page, url)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("This field is required")).to_be_visible()
    check(page)
    assert faults == {}


def test_the_sidebar_filters_and_sign_out_work_by_keyboard(staff, open_page):
    page = open_page(staff)
    page.goto(admin_url("mail_contact_changelist"))
    page.get_by_text("Lead status: All").press("Enter")
    page.get_by_role("link", name="Lost").press("Enter")
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    sidebar = page.get_by_role("navigation", name="Main")
    page.get_by_role("button", name="Sidebar").press("Enter")
    expect(sidebar).to_be_hidden()

    page.set_viewport_size(NARROW)
    page.get_by_role("button", name="Menu", exact=True).press("Enter")
    expect(page.get_by_role("button", name="Close the menu")).to_be_focused()
    sidebar.locator("summary").press("Enter")
    assert serious_faults(page) == []
    page.get_by_role("button", name="Sign out").press("Enter")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_memory_for_one_contact_is_picked_without_typed_syntax(workspace, staff, open_page):
    for address in ("ana@else.example", CUSTOMER):
        ana = Contact.objects.create(workspace=workspace, name="Ana", address=address)
    page = open_page(staff)
    page.goto(admin_url("memory_memory_add"))
    contact = page.get_by_role("combobox", name="Contact")
    expect(contact).to_be_hidden()
    page.get_by_label("Tier").select_option(label="Contact")
    contact.click()
    page.get_by_role("option", name=f"Ana ({CUSTOMER})").click()
    page.get_by_label("Key").fill("Press")
    page.get_by_label("Review").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved “press”.")).to_be_visible()
    assert Memory.objects.values_list("contact", "tags").get() == (ana.pk, ["review"])


def test_a_newcomer_joins_from_the_mail_and_later_resets_their_password(desk, manager, open_page):
    page = open_page(manager, permissions=["clipboard-read"])
    page.get_by_role("link", name="Members").click()
    page.get_by_role("link", name="Invite a member").click()
    page.get_by_label("Email address").fill("nia@tern.example")
    page.get_by_role("button", name="Invite").click()
    page.get_by_role("button", name="Copy link").click()
    [link] = links_in(eventually(lambda: desk.sent)[0])
    assert page.evaluate("navigator.clipboard.readText()") == link

    nia = open_page()
    nia.goto(link)
    nia.get_by_label("Your name").fill("Nia")
    nia.get_by_label("Password").fill("a long first password")
    nia.get_by_role("button", name="Join").click()
    expect(nia.get_by_role("navigation", name="Main")).to_contain_text("Tern Kayaks")

    nia = open_page()
    nia.goto("/")
    nia.get_by_role("link", name="Forgot your password?").click()
    nia.get_by_role("heading", name="Forgot your password?").wait_for()
    nia.get_by_label("Email").fill("nia@tern.example")
    with nia.expect_navigation():
        nia.keyboard.press("Enter")
    nia.goto(links_in(eventually(lambda: desk.sent[1:])[0])[0])
    nia.get_by_label("New password").fill("a long second password")
    nia.keyboard.press("Enter")
    expect(nia.get_by_role("navigation", name="Main")).to_contain_text("nia@tern.example")
