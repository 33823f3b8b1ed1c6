import re

import pytest
from django.db import IntegrityError, transaction
from django.test import Client
from django.urls import reverse

from autonomy.models import Decision
from connect_site.rest import admission
from connect_site.workspaces import passwords
from connect_site.workspaces.models import ApiKey, Change, Membership, Role, User
from tests.conftest import HASHED, PASSWORD, member
from tests.support.calling import ROOT, Caller, fault
from tests.support.trials import drafted
from tests.support.visiting import admin_url, as_user, submit, words


def test_a_key_is_shown_once_stored_hashed_revoked_and_logged(manager):
    browser, add = as_user(manager), admin_url("workspaces_apikey_add")
    shown = submit(browser, add, name="CRM", role="staff")
    secret, key = re.search(r"connect_[0-9a-f]{64}", shown.text)[0], ApiKey.objects.get()
    assert "no-store" in shown["Cache-Control"]
    assert secret[8:-4] not in str([*ApiKey.objects.values(), *Change.objects.values()])
    assert secret not in browser.get(admin_url("workspaces_apikey_change", key)).text
    assert "“CRM” is in use" in words(submit(browser, add, name="CRM", role="manager"))

    program = Client(headers={"Authorization": f"Bearer {secret}"})
    assert not key.last_used_at
    assert program.get(f"{ROOT}/key").json()["role"] == "staff"
    assert ApiKey.objects.get().last_used_at
    submit(browser, admin_url("workspaces_apikey_delete", key))
    assert fault(program.get(f"{ROOT}/key"))[:2] == (401, "wrong_key")
    assert list(Change.objects.order_by("created_at").values_list("kind", "detail", "by")) == [
        (kind, f"CRM (staff, ends in {secret[-4:]})", manager.pk) for kind in ("key_made", "key_revoked")
    ]


def test_staff_make_no_key_and_a_leaving_managers_keys_are_pointed_out(workspace, staff, manager, api):
    assert as_user(staff).post(admin_url("workspaces_apikey_add"), {"name": "Mine"}).status_code == 403
    removal = admin_url("workspaces_membership_delete", Membership.objects.get(user=manager))
    assert "revoke them: CRM." in words(as_user(member(workspace, "Max", Role.MANAGER)).get(removal))


def test_a_key_is_named_in_the_logs_but_is_nobody(workspace, manager, api):
    actor, path = api.key.actor, f"/threads/{drafted(workspace).thread_id}"
    assert api.patch(path, stage="waiting").json()["owner_id"] is None
    assert str(Decision.objects.get().by) == "CRM (API key)"
    assert api.items("/decisions")[0]["by"] == {"id": str(actor.pk), "name": "CRM (API key)", "is_key": True}
    assert fault(api.patch(path, owner_id=actor.pk))[0] == 422
    assert [one["name"] for one in api.items("/members")] == ["Mel"]

    User.objects.filter(pk=actor.pk).update(password=HASHED)
    assert not Client().login(username=actor.email, password=PASSWORD)
    assert as_user(User.objects.get(pk=actor.pk)).get(reverse("account")).status_code == 302
    assert passwords.reset_link(actor, through=workspace.pk) is None
    with pytest.raises(IntegrityError), transaction.atomic():
        User.objects.filter(pk=actor.pk).update(is_active=True)
    assert fault(api.get("/assistant/conversations"))[:2] == (401, "signed_out")


def test_a_session_adds_nothing_to_a_key(workspace, manager, outsider):
    drafted(workspace)
    stranger = Caller(outsider, Role.STAFF)
    stranger.client.force_login(manager)
    assert stranger.items("/threads") == []
    assert stranger.get("/policy").status_code == 403


def test_a_staff_key_sees_no_more_of_members_and_mailboxes_than_staff_do(workspace, manager, api):
    drafted(workspace)
    program = Caller(manager, Role.STAFF)
    assert [one.items("/members")[0]["email"] for one in (api, program)] == [manager.email, None]
    assert [bool(one.items("/mailboxes")[0]["health"]) for one in (api, program)] == [True, False]


def test_each_key_has_a_rate_limit_of_its_own(manager, api, monkeypatch):
    monkeypatch.setattr(admission, "REQUESTS_A_MINUTE", 2)
    *allowed, refused = (api.post("/contacts") for _ in range(3))
    assert [one.status_code for one in allowed] == [422, 422]
    assert fault(refused)[:2] == (429, "too_many")
    assert 1 <= int(refused["Retry-After"]) <= 60
    assert Caller(manager).get("/key").status_code == 200
