from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from autonomy.models import FollowUp
from connect_site.errors import Refused
from connect_site.workspaces import invitations, members
from connect_site.workspaces.models import Change, Invitation, Membership, Role, User
from mail.models import Mailbox
from tests.conftest import PASSWORD, member
from tests.support.desk import fresh
from tests.support.visiting import admin_url, as_user, links_in, submit, words

NEWCOMER = {"name": "Nia", "password": "a long new password"}


@pytest.fixture
def invitation(workspace, manager):
    return invitations.invite(workspace, "Nia@tern.example", Role.STAFF, by=manager)


def test_an_invitation_is_mailed_and_shown_and_its_link_makes_a_member_once(desk, manager, settings):
    settings.CONNECT_URL = "https://localhost"
    client = as_user(manager)
    made = submit(client, admin_url("workspaces_invitation_add"), email="nia@tern.example", role="manager")
    desk.run()

    [mail] = desk.sent
    [link] = links_in(mail)
    assert (mail["To"], mail["Subject"]) == ("nia@tern.example", "Join Tern Kayaks on Connect")
    assert link.startswith("https://localhost/join/")
    assert link in client.get(made.url).text

    nia = Client()
    assert nia.post(link, NEWCOMER).url == "/"
    assert nia.get(admin_url("mail_mailbox_changelist")).status_code == 200
    assert User.objects.get(email="nia@tern.example").check_password(NEWCOMER["password"])
    assert "already been used" in words(Client().post(link, NEWCOMER))


def test_an_invitation_that_the_server_defers_is_mailed_later(desk, invitation):
    desk.mailroom.data_answers = ["451 Busy"]
    desk.run()
    assert "451 Busy" in fresh(invitation).mail_error
    desk.run_later()
    assert (len(desk.sent), fresh(invitation).mail_error) == (1, "")


def test_with_no_mailbox_the_manager_is_told_to_pass_the_link_on(desk, manager, invitation):
    Mailbox.objects.update(connected=False)
    desk.run()
    page = as_user(manager).get(admin_url("workspaces_invitation_change", invitation))
    assert "Not mailed. No mailbox is connected. Pass the link on yourself." in words(page)


@pytest.mark.parametrize("fate", ["expired", "revoked", "replaced", "altered"])
def test_a_dead_link_lets_nobody_in(workspace, manager, invitation, fate):
    link = invitations.link(invitation)
    if fate == "expired":
        Invitation.objects.update(expires_at=timezone.now())
    elif fate == "revoked":
        as_user(manager).post(admin_url("workspaces_invitation_delete", invitation))
    elif fate == "replaced":
        invitations.invite(workspace, invitation.email, Role.MANAGER, by=manager)
    else:
        link = link[:-3] + "/"
    assert Client().post(link, NEWCOMER).status_code == 404
    assert not User.objects.filter(email=invitation.email).exists()


def test_somebody_with_an_account_joins_only_by_signing_in(workspace, manager, outsider):
    link = invitations.link(invitations.invite(workspace, outsider.email, Role.STAFF, by=manager))
    assert "Sign in to join" in words(Client().post(link, NEWCOMER))
    assert "Sign out, then sign in" in words(as_user(manager).post(link, NEWCOMER))
    assert outsider.memberships.count() == 1

    otto = as_user(outsider)
    otto.post(link, NEWCOMER)
    assert outsider.memberships.get(workspace=workspace).role == Role.STAFF
    assert otto.get("/account/").wsgi_request.workspace == workspace
    assert fresh(outsider).check_password(PASSWORD)


def test_a_member_is_not_invited_again(manager, staff):
    page = submit(as_user(manager), admin_url("workspaces_invitation_add"), email=staff.email.upper())
    assert f"{staff.email} is already a member." in words(page)


def test_a_manager_who_steps_down_keeps_no_link_to_come_back_by(workspace, manager, invitation):
    other = member(workspace, "Max", Role.MANAGER)
    page = as_user(other).get(admin_url("workspaces_invitation_change", invitation))
    assert invitations.link(invitation) not in page.text
    members.set_role(manager.memberships.get(), Role.STAFF, by=other)
    assert fresh(invitation).status == "Revoked"


def test_the_last_manager_stays(manager, staff):
    membership = manager.memberships.get()
    page = submit(as_user(manager), admin_url("workspaces_membership_change", membership), role="staff")
    assert "needs at least one manager" in words(page)
    with pytest.raises(Refused, match="at least one manager"):
        members.remove(membership, heir=staff, by=manager)
    assert fresh(membership).role == Role.MANAGER


def test_removing_a_member_hands_on_their_threads_and_open_follow_ups(desk, manager, staff, outsider):
    heir, sam = member(desk.workspace, "Hal", Role.STAFF), as_user(staff)
    thread = desk.held().thread
    thread.owner = staff
    thread.save(update_fields=["owner"])
    due = timezone.now() + timedelta(days=1)
    promised, kept = (
        FollowUp.objects.create(
            workspace=desk.workspace, thread=thread, owner=staff, due_at=due, done_at=done
        )
        for done in (None, timezone.now())
    )
    url = admin_url("workspaces_membership_delete", staff.memberships.get())
    assert submit(as_user(manager), url, heir=outsider.pk).status_code == 200
    assert Membership.objects.filter(user=staff).exists()

    submit(as_user(manager), url, heir=heir.pk)
    desk.run()
    assert [fresh(row).owner for row in (thread, promised, kept)] == [heir, heir, staff]
    assert sam.get(thread.get_absolute_url()).url == "/workspaces/"
    assert Change.objects.values_list("kind", "address", "by").get() == ("removed", staff.email, manager.pk)
