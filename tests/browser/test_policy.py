from playwright.sync_api import expect

from autonomy import drafts
from autonomy.models import Policy
from tests.browser.axe import serious_faults
from tests.support.trials import drafted, reviewed
from tests.support.visiting import admin_url


def test_a_manager_reads_the_reviews_previews_a_budget_and_sees_it_stop(
    workspace, manager, open_page, tmp_path
):
    reviewed(workspace, 388, confidence=92)
    reviewed(workspace, 9, "reworded", confidence=85)
    reviewed(workspace, 12, "corrected", confidence=62)
    for confidence in (55, 72, 83, 94):
        drafts.release(drafted(workspace, confidence=confidence), by=manager)
    drafts.discard(drafted(workspace, subject="<b>Can I bring my dog</b> on the estuary tour?"), by=manager)
    page = open_page(manager)

    def look(name):
        for width in (1440, 390):
            page.set_viewport_size({"width": width, "height": 900})
            assert serious_faults(page) == []
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            page.screenshot(path=tmp_path / f"{name}-{width}.png")

    page.goto(admin_url("autonomy_policy_changelist"))
    expect(page.get_by_role("heading", name="390 of 400 were sent unchanged")).to_be_visible()
    page.check("[name=auto_send_email]")
    page.fill("[name=error_budget]", "5")
    page.fill("[name=sensitive_topics]", "tides\nstorms")
    page.locator("[name=_save]").click()
    expect(page.get_by_role("heading", name="Of the last 5 drafts, 3 would now go out")).to_be_visible()
    expect(page.get_by_role("link", name="<b>Can I bring my dog</b>")).to_be_visible()
    look("preview")
    page.get_by_role("button", name="Save this change").click()
    expect(page.get_by_text("Auto-send is running within its 5% error budget.")).to_be_visible()
    assert Policy.of(workspace).topics == ["tides", "storms"]
    look("running")

    checks = [drafted(workspace, drawn=True) for _ in range(4)]
    for check in checks[1:]:
        drafts.discard(check, by=manager)
    page.goto(checks[0].get_absolute_url())
    expect(page.locator(".draft")).to_contain_text("Spot check - chosen at random")
    page.screenshot(path=tmp_path / "check.png")
    with page.expect_navigation():
        page.locator("#discard").click()
    page.goto(admin_url("autonomy_policy_changelist"))
    expect(page.get_by_text("4 of the last 4 spot checks")).to_be_visible()
    look("stopped")
