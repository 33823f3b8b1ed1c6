import json
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from mail.models import Mailbox, Message
from mail.terms import State
from tests.browser.axe import serious_faults
from tests.conftest import PASSWORD
from tests.support.mailroom import SUPPORT, eml
from tests.support.provider import APP, StandIn
from tests.support.running import database_url, eventually, started

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS")
REPLIES = {"address", "provider", "username", "name", "role", "signature", "agent_on", "connected"}


@pytest.fixture
def stand_in(tmp_path):
    with StandIn(tmp_path) as provider:
        yield provider


@pytest.fixture
def page(transactional_db, tmp_path, stand_in, browser, manager):
    """Connect with the stand-in in place of every preset, and an app of the operator's for Microsoft."""
    lines = [
        f"{key}.{name} = {json.dumps(value)}"
        for key, table in stand_in.presets().items()
        for name, value in table.items()
    ]
    (tmp_path / "providers.toml").write_text("\n".join(lines))
    environment = {f"CONNECT_OAUTH_MICROSOFT_{name.upper()}": value for name, value in APP.items()} | {
        "CONNECT_MAIL_PROVIDERS": str(tmp_path / "providers.toml"),
        "SSL_CERT_FILE": str(stand_in.authority),
        "DATABASE_URL": database_url(),
    }
    with started("serve", tmp_path / "serve.log", **environment) as serve:
        page, faults = browser.new_page(base_url=serve.url, viewport={"width": 1440, "height": 900}), []
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("pageerror", faults.append)
        page.goto("/admin/mail/mailbox/add/")
        page.get_by_label("Email").fill(manager.email)
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.wait_for_url("/admin/mail/mailbox/add/")
        yield page
        page.close()
    assert (faults, "Traceback" in serve.output) == ([], False)


def asked(page):
    fields = page.locator("#mailbox_form :is(input, select, textarea):visible")
    return set(fields.evaluate_all("all => all.map(one => one.name)")) - REPLIES


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def test_a_manager_adds_a_mailbox_by_preset_tests_it_signs_in_and_imports_its_history(page, stand_in):
    stand_in.deliver(eml("An old question"), timezone.now() - timedelta(days=5))
    results, status = page.locator("#test-results"), page.locator("#status")
    page.get_by_label("Address").fill(SUPPORT)
    page.get_by_label("Microsoft 365").check()
    assert asked(page) == {"own_app", "tenant"}
    page.get_by_label("Fastmail").check()
    assert asked(page) == {"password"}
    page.fill("[name=password]", "wrong")
    press(page, "Test")
    expect(results).to_contain_text("Failed Sign-in")
    page.fill("[name=password]", stand_in.password)
    press(page, "Test")
    expect(results).to_contain_text("Passed Sender accepted")
    expect(page.locator("[name=password]")).to_have_value(stand_in.password)

    page.get_by_label("Gmail").check()
    assert asked(page) == {"sign_in", "client_id", "client_secret"}
    expect(page.locator(".registering")).to_contain_text(page.url.replace("add/", "consent/"))
    for name, value in APP.items():
        page.fill(f"[name={name}]", value)
    assert serious_faults(page) == []
    press(page, "Save")
    page.get_by_role("link", name="Allow").click()
    expect(status).to_contain_text("Working")

    page.get_by_label("Import history since").fill(str(timezone.now().date() - timedelta(days=9)))
    press(page, "Import")
    expect(page.locator("#history")).to_contain_text("Importing mail since")
    eventually(Message.objects.filter(state=State.IMPORTED).exists)
    expect(page.locator("#history")).to_contain_text("No import is running")

    stand_in.oauth.revoke()
    press(page, "Test")
    expect(status).to_contain_text("Gmail no longer lets Connect in")
    assert serious_faults(page) == []
    press(page, "Sign in again")
    page.get_by_role("link", name="Allow").click()
    expect(status).to_contain_text("Working")
    page.goto("/admin/mail/mailbox/")
    Mailbox.objects.update(connected=False)
    expect(page.locator("#result_list")).to_contain_text("No mail is fetched or sent")
