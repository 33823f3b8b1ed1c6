import os
import subprocess
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from connect_site.workspaces.models import Membership, Tally, User
from tests.conftest import PASSWORD
from tests.support.desk import fresh
from tests.support.mailroom import text_of
from tests.support.running import COMMAND, database_url, run
from tests.support.visiting import as_user, links_in, words

NEW = "a long new password"


def forget(email, **request):
    return Client().post(reverse("forgot-password"), {"email": email}, **request)


def sign_in(email, password, client="127.0.0.1"):
    return Client().post(
        reverse("admin:login"), {"username": email, "password": password}, REMOTE_ADDR=client
    )


@pytest.fixture
def link(desk, staff):
    forget(staff.email)
    desk.run()
    return links_in(desk.sent[0])[0]


def test_a_mailed_link_sets_a_password_once_and_signs_other_devices_out(staff, link):
    elsewhere = Client()
    assert "too short" in words(Client().post(link, {"password": "short"}))
    assert Client().post(link, {"password": NEW}).url == "/"
    assert Client().post(link, {"password": "another long password"}).status_code == 404
    assert fresh(staff).check_password(NEW)
    elsewhere.force_login(staff)  # A session from the time of the old password.
    assert "login" in elsewhere.get("/account/").url


def test_a_link_lasts_two_hours(link, monkeypatch):
    for minutes, status in ((110, 200), (130, 404)):
        later = datetime.now() + timedelta(minutes=minutes)  # noqa: DTZ005
        monkeypatch.setattr(PasswordResetTokenGenerator, "_now", lambda _, later=later: later)
        assert Client().get(link).status_code == status


def test_the_link_points_at_connect_url_whatever_the_host_header_says(desk, staff, settings):
    settings.CONNECT_URL = "https://connect.tern.example"
    forget(staff.email, HTTP_HOST="localhost:1234")
    desk.run()
    assert links_in(desk.sent[0])[0].startswith("https://connect.tern.example/password/reset/")


def test_a_malformed_connect_url_stops_connect_with_the_fix():
    assert "CONNECT_URL must look like" in run("check", CONNECT_URL="connect.tern.example").stderr


def test_the_page_does_not_tell_who_has_an_account(desk, staff):
    known, unknown = (words(forget(email)).replace(email, "") for email in (staff.email, "no@tern.example"))
    desk.run()
    assert known == unknown
    assert [mail["To"] for mail in desk.sent] == [staff.email]


@pytest.fixture(params=["another workspace", "operator"])
def widen(request, staff, other_workspace):
    if request.param == "operator":
        return lambda: User.objects.filter(pk=staff.pk).update(is_operator=True)
    return lambda: Membership.objects.create(workspace=other_workspace, user=staff)


def test_no_link_to_an_account_that_opens_more_passes_a_workspaces_server(desk, staff, widen):
    widen()
    forget(staff.email)
    desk.run()
    [mail] = desk.sent
    assert links_in(mail) == []
    assert f"connect-mail changepassword {staff.email}" in text_of(mail)


def test_a_link_dies_when_its_account_comes_to_open_more(staff, link, widen):
    widen()
    assert Client().post(link, {"password": NEW}).status_code == 404


def test_a_link_dies_when_its_account_moves_to_another_workspace(staff, link, other_workspace):
    staff.memberships.all().delete()
    Membership.objects.create(workspace=other_workspace, user=staff)
    assert Client().post(link, {"password": NEW}).status_code == 404


def test_an_operator_sets_a_password_from_the_shell(transactional_db, staff):
    subprocess.run(
        [COMMAND, "changepassword", staff.email],
        input=f"{NEW}\n{NEW}\n".encode(),
        env=os.environ | {"DATABASE_URL": database_url()},
        start_new_session=True,  # With no terminal, it reads the password from its input.
        check=True,
    )
    assert fresh(staff).check_password(NEW)


def test_changing_a_password_needs_the_current_one(staff):
    staff.set_password(PASSWORD)
    staff.save()
    client, url = as_user(staff), reverse("admin:password_change")
    assert "not your current password" in words(client.post(url, {"current": "wrong", "password": NEW}))
    assert client.post(url, {"current": PASSWORD, "password": NEW}, follow=True).wsgi_request.user == staff
    assert fresh(staff).check_password(NEW)


@pytest.fixture
def locked(staff):
    staff.set_password(PASSWORD)
    staff.save()
    for _ in range(10):
        assert "do not match" in words(sign_in(staff.email.upper(), "wrong"))
    return staff


def test_ten_wrong_passwords_stop_that_client_until_the_window_ends(locked):
    Tally.objects.update(ends_at=timezone.now() + timedelta(minutes=15))
    assert "Too many wrong passwords. Try again in 1" in words(sign_in(locked.email, PASSWORD))
    Tally.objects.update(ends_at=timezone.now())
    assert sign_in(locked.email, PASSWORD).status_code == 302


def test_one_clients_guesses_do_not_lock_the_owner_out(locked):
    for _ in range(100):
        sign_in(locked.email, "wrong")
    assert sign_in(locked.email, PASSWORD, client="127.0.0.2").status_code == 302


def test_a_new_password_ends_the_wait_and_right_passwords_are_not_counted(locked):
    locked.set_password(NEW)
    locked.save()
    assert {sign_in(locked.email, NEW).status_code for _ in range(12)} == {302}


@pytest.mark.parametrize("varied", ["account", "client"])
def test_a_hundred_wrong_passwords_stop_a_client_or_an_account(db, varied):
    def guess(n):
        who = (
            (f"u{n}@tern.example", "127.0.0.1") if varied == "account" else ("u@tern.example", f"127.0.1.{n}")
        )
        return "Too many" in words(sign_in(who[0], "wrong", who[1]))

    assert [guess(n) for n in range(101)] == [False] * 100 + [True]


def test_a_sixth_request_for_a_link_is_refused(desk, staff):
    assert ["Too many requests" in words(forget(staff.email)) for _ in range(6)] == [False] * 5 + [True]
    desk.run()
    assert len(desk.sent) == 5
