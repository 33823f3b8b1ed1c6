import pytest
from lxml import html

from mail.models import Contact, Exclusion
from tests.support.visiting import admin_url, as_user, submit, words


@pytest.fixture
def contact(workspace):
    return Contact.objects.create(workspace=workspace, address="ana@post.example", name="Ana")


@pytest.mark.parametrize(
    ("asked", "followed"),
    [
        ("/inbox/%3Fview%3Dheld", "/inbox/?view=held"),
        ("https://elsewhere.example/", "/admin/mail/contact/"),
        ("//elsewhere.example/", "/admin/mail/contact/"),
        ("/%5Celsewhere.example/", "/admin/mail/contact/"),
        ("javascript:alert(1)", "/admin/mail/contact/"),
        ("/a%0Ab", "/admin/mail/contact/"),
    ],
)
def test_saving_returns_to_next_only_within_connect(staff, contact, asked, followed):
    assert submit(as_user(staff), f"{admin_url('mail_contact_change', contact)}?next={asked}").url == followed


def test_next_survives_the_way_to_a_settings_form(manager):
    client = as_user(manager)
    form = client.get(admin_url("mail_intake_changelist") + "?next=/inbox/").url
    assert submit(client, form).url == "/inbox/"


def test_next_survives_the_way_from_a_list_to_deleting_a_row(workspace, manager):
    Exclusion.objects.create(workspace=workspace, kind="keyword", value="payslip")
    client, url = as_user(manager), admin_url("mail_exclusion_changelist") + "?q=pay&next=/inbox/"
    for label in ("payslip", "Delete"):
        [url] = html.fromstring(client.get(url).content).xpath(f"//a[normalize-space()='{label}']/@href")
    assert client.post(url).url == "/inbox/"
    assert not Exclusion.objects.exists()


def test_an_empty_list_says_how_to_fill_it_and_a_fruitless_search_says_so(staff):
    client, url = as_user(staff), admin_url("mail_contact_changelist")
    assert "A contact appears here with their first mail." in words(client.get(url))
    assert "Nothing matches" in words(client.get(url, {"q": "zed"}))


def test_a_name_stays_text_in_the_header_and_the_message(staff, contact):
    client, url = as_user(staff), admin_url("mail_contact_change", contact)
    submit(client, url, name="<b>Ana</b>")
    page = client.get(url)
    assert words(page, "//h1") == "<b>Ana</b>"
    assert "<b>Ana" not in page.text
