import threading

import pytest
from playwright.sync_api import expect

from autonomy.models import Draft
from mail.models import Contact, Thread
from mail.terms import Lead
from tests.browser.axe import serious_faults
from tests.support.desk import UNKNOWN
from tests.support.mailroom import eml
from tests.support.model import Raw, Stream, calls, reply
from tests.support.running import eventually
from tests.support.visiting import admin_url

PHONE = {"width": 390, "height": 844}


@pytest.fixture
def thread(serve, desk, model):
    """A held thread, whose draft the scripted model has forgotten writing."""
    model.says(reply("We do not have that answer yet.", confidence=0.2))
    desk.mailroom.deliver(eml(UNKNOWN, "<b>Tours</b>"))
    held = eventually(Thread.objects.filter(state="held").first)
    model.requests.clear()
    return held


def drop(route):
    route.fulfill(content_type="text/event-stream", body="retry: 50\n\n")


def box(page):
    return page.get_by_label("Ask the Assistant")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def ask(page, question):
    """Returns the turn that the question starts."""
    page.wait_for_load_state()
    box(page).fill(question)
    box(page).press("Enter")
    expect(box(page)).to_have_value("")
    return page.locator(".turn").last


def test_an_answer_streams_survives_a_reload_cites_its_sources_and_can_be_stopped(
    thread, model, staff, open_page
):
    url, gate, never = thread.get_absolute_url(), threading.Event(), threading.Event()
    unsafe = f"![logo]({model.url}/logo.png) <script>document.title = 'ran'</script> <img src=/x.png>"
    model.says(
        calls(("explain_decision", {"record": url}), ("search_knowledge", {"question": "paddle warranty"})),
        Stream("**In short**\n\n", "It was held ", gate, f"because of [the tours]({url}).\n\n{unsafe}"),
    )
    page = open_page(staff)
    page.get_by_role("link", name="Assistant").click()
    turn = ask(page, "Why was <i>it</i> held?")
    answer = turn.locator(".turn-answer")

    for _ in ("as it is written", "and after a reload"):
        expect(answer).to_have_text("In short It was held", use_inner_text=True)
        expect(answer.locator("strong")).to_have_text("In short")
        expect(turn.get_by_text("below the 80% threshold")).to_be_visible()
        expect(button(page, "Stop")).to_be_visible()
        # The stream that the reload opens ends at once, as on a dropped line.
        page.route("**/events", drop, times=1)
        page.reload()
    expect(answer).to_contain_text("It was held")
    assert serious_faults(page) == []
    gate.set()

    expect(turn.locator("summary")).to_contain_text("Done · ")
    assert len(model.requests) == 2
    assert page.get_by_role("status").filter(has_text="It was held").bounding_box()["height"] == 1
    expect(turn.locator(".turn-question")).to_have_text("Why was <i>it</i> held?")
    expect(answer).to_contain_text("<script>")
    expect(answer.locator("img, script")).to_have_count(0)
    expect(turn.get_by_text("below the 80% threshold")).to_be_hidden()
    turn.locator("summary").click()
    expect(turn.get_by_text("below the 80% threshold")).to_be_visible()
    expect(turn.get_by_text("No sources")).to_be_hidden()
    expect(turn.get_by_role("list", name="Sources")).to_contain_text("<b>Tours</b>")
    for more in turn.get_by_role("button", name="more sources").all():
        more.click()
    links = [link.get_attribute("href") for link in turn.get_by_role("link").all()]
    assert links.count(url) == 2
    assert {page.request.get(link, max_redirects=0).status for link in links} == {200}
    assert serious_faults(page) == []

    model.says(Stream("Let me think ", never, "for ever."), Raw({}, 400), "Hello again.")
    ask(page, "Anything else?")
    expect(answer).to_contain_text("Let me think")
    box(page).fill("And another thing")
    box(page).press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Wait for this answer")
    button(page, "Stop").click()
    expect(turn.locator("summary")).to_contain_text("Stopped")
    eventually(model.hung_up.is_set)
    expect(box(page)).to_have_value("And another thing")

    button(page, "Retry").click()
    turn.locator(".turn-retry.primary").click()
    expect(answer).to_have_text("Hello again.")
    expect(turn.get_by_text("No sources")).to_be_visible()
    expect(page.locator(".turn")).to_have_count(4)


def test_tabs_keep_their_names_turns_and_half_typed_text_across_reloads(
    serve, browser, model, staff, open_page
):
    model.says("Noted.")
    page = open_page(staff, color_scheme="dark")
    page.goto("/assistant/")
    tabs, chosen = page.get_by_role("tab"), page.get_by_role("tab", selected=True)
    button(page, "What is the newest mail?").click()
    expect(page.locator(".turn-answer")).to_have_text("Noted.")
    box(page).press_sequentially("Half")
    box(page).press("Shift+Enter")
    box(page).press_sequentially("typed")

    button(page, "New conversation").click()
    expect(tabs).to_have_text(["What is the newest mail?", "New chat"])
    expect(box(page)).to_have_value("")
    button(page, "Rename this conversation").click()
    page.keyboard.type("<u>Spare</u>\n")
    expect(chosen).to_have_text("<u>Spare</u>")
    expect(ask(page, "A second question")).to_contain_text("Done")
    chosen.press("ArrowLeft")
    expect(chosen).to_be_focused()

    page.reload()
    expect(tabs).to_have_text(["What is the newest mail?", "<u>Spare</u>"])
    expect(page.locator(".turn-question")).to_have_text(["What is the newest mail?"])
    expect(box(page)).to_have_value("Half\ntyped")
    button(page, "Close this conversation").click()
    expect(tabs).to_have_count(1)

    page.reload()
    expect(tabs).to_have_text(["<u>Spare</u>"])
    expect(page.locator(".turn-question")).to_have_text(["A second question"])
    page.get_by_text("Closed", exact=True).click()
    expect(button(page, "What is the newest mail?")).to_be_visible()
    assert serious_faults(page) == []
    button(page, "What is the newest mail?").click()
    expect(tabs).to_have_count(2)
    expect(page.locator(".turn-question")).to_have_text(["What is the newest mail?"])

    # Chromium logs each refusal as an error, so these get a page whose console is not watched.
    page = browser.new_context(base_url=serve.url, storage_state=page.context.storage_state()).new_page()
    page.goto("/assistant/")
    box(page).fill("x" * 4001)
    box(page).press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("4,000")
    page.context.clear_cookies(name="sessionid")
    box(page).press("Enter")
    expect(page.get_by_role("alert").get_by_role("link")).to_have_text("Sign in")
    expect(box(page)).to_have_value("x" * 4001)
    assert len(model.requests) == 2


def test_the_panel_takes_the_page_as_context_and_changes_nothing_until_confirmed(
    thread, model, staff, open_page
):
    url, contact = thread.get_absolute_url(), thread.contact
    page = open_page(staff)
    asked = []
    page.on("request", lambda request: "/api/" in request.url and asked.append(request.url))
    page.goto(url)
    panel, looking, pinned = map(page.locator, ("#ask-panel", "#chat-looking", "#chat-pinned"))
    expect(page.locator("#subject")).to_be_visible()
    assert asked == []

    page.keyboard.press("q")
    expect(looking).to_contain_text("Looking at: Thread · ")
    expect(looking).to_contain_text("<b>Tours</b>")
    expect(button(page, "Why was this held?")).to_be_visible()
    expect(box(page)).to_have_value("")
    model.says("It has no answer yet.")
    page.keyboard.type("did jack draft it?\n")
    expect(panel).to_contain_text("It has no answer yet.")
    assert url in str(model.requests[0]["messages"])
    button(page, "Pin").press("d")  # In the inbox, this discards the draft.
    button(page, "Pin").click()
    expect(looking).to_be_hidden()
    assert serious_faults(page) == []

    contact_url = admin_url("mail_contact_change", contact)
    page.goto(contact_url)
    assert thread.drafts.get().status == Draft.Status.HELD
    expect(pinned).to_contain_text("<b>Tours</b>")
    expect(looking).to_contain_text("Looking at: Contact · ")
    button(page, "Pin instead").click()
    expect(pinned.get_by_role("link")).to_have_attribute("href", contact_url)

    for lead, press, badge in ((Lead.LOST, "No thanks", "Declined"), (Lead.QUALIFIED, "Confirm", "Done")):
        model.says(calls(("set_lead_status", {"contact": contact_url, "lead": lead})), "Here is the change.")
        card = ask(page, f"Mark them {lead.label}").locator(".proposal")
        expect(card.locator("dd")).to_contain_text([contact.address, "New", lead.label])
        assert Contact.objects.get().lead == Lead.NEW
        assert serious_faults(page) == []
        button(card, press).click()
        expect(card.locator(".badge")).to_have_text(badge)
    assert Contact.objects.get().lead == Lead.QUALIFIED

    page.keyboard.press("Escape")
    expect(panel).to_be_hidden()
    expect(button(page, "Ask")).to_be_focused()
    page.goto("/assistant/")
    expect(page.locator(".proposal .badge")).to_have_text(["Declined", "Done"])
    button(page, "Unpin").click()
    expect(pinned).to_be_hidden()

    page.set_viewport_size(PHONE)
    page.goto(url)
    button(page, "Ask").click()
    model.says("| Column " * 12 + "|\n" + "| --- " * 12 + "|\n" + "| something " * 12 + "|")
    turn = ask(page, "As a table?")
    expect(turn).to_contain_text("Done")
    table = turn.locator(".turn-wide")
    assert table.evaluate("frame => frame.scrollWidth > frame.clientWidth")
    assert page.get_by_role("tabpanel").evaluate("turns => turns.scrollWidth") <= PHONE["width"]
    assert panel.bounding_box() == {"x": 0, "y": 0, **PHONE}
    assert serious_faults(page) == []
    panel.get_by_role("link", name="Open", exact=True).click()
    page.wait_for_url(f"**{contact_url}")
    expect(panel).to_be_hidden()
