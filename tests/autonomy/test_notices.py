from datetime import UTC, datetime, timedelta

import pytest
from django.db.models import F
from django.utils import timezone
from django_q.models import OrmQ

from autonomy.models import FollowUp
from autonomy.models.notices import Notice, Outage, Subscription
from autonomy.notices import finding, telling
from connect_site.workspaces.models import Role, Workspace
from mail.contacting import restrict
from mail.models import Mailbox, Message, Thread
from tests.conftest import member
from tests.support.desk import ANGRY, fresh
from tests.support.mailroom import SUPPORT, text_of
from tests.support.running import free_port
from tests.support.visiting import as_user, links_in, submit, words


@pytest.fixture
def told(desk):
    """Sweeps, runs the tasks, and gives who got what since the last call."""

    def told(*, later=True):
        if later:
            Subscription.objects.update(not_before=timezone.now())
        before = len(desk.sent)
        finding.sweep()
        desk.run()
        return sorted((mail["To"], mail["Subject"].partition(": ")[2]) for mail in desk.sent[before:])

    return told


def overdue(thread, owner, promise="We will ring you."):
    due = timezone.now() - timedelta(minutes=1)
    return FollowUp.objects.create(
        workspace=thread.workspace, thread=thread, owner=owner, due_at=due, promise=promise
    )


def test_an_escalation_with_no_owner_reaches_each_manager_once(
    desk, told, manager, staff, outsider, settings
):
    second = member(desk.workspace, "Max", Role.MANAGER)
    thread = desk.mail(ANGRY, subject="Tom & <Jerry>").thread
    desk.held(sender="bo@post.example")
    assert told() == [(second.email, "1 escalation"), (manager.email, "1 escalation")]
    mail = desk.sent[0]
    assert (mail["Auto-Submitted"], mail["From"].addresses[0].addr_spec) == ("auto-generated", SUPPORT)
    assert "Escalated: Tom & <Jerry>\nFrom Ana Ruiz. Escalated to you" in text_of(mail)
    assert links_in(mail)[0] == settings.CONNECT_URL + thread.get_absolute_url()

    assert desk.mail(f"{ANGRY} Answer me!", subject="Tom & <Jerry>").thread == thread
    assert told() == []


def test_an_escalation_reaches_only_its_owner(desk, told, manager, staff):
    desk.mail(ANGRY)
    Thread.objects.update(owner=staff)
    assert told() == [(staff.email, "1 escalation")]


def test_a_follow_up_is_told_when_overdue_and_again_if_it_is_moved_or_passed_on(desk, told, manager, staff):
    overdue(desk.held().thread, staff)
    FollowUp.objects.update(due_at=F("due_at") + timedelta(days=1))
    assert told() == []
    for change, reader in (
        ({"due_at": timezone.now() - timedelta(hours=1)}, staff),
        ({"due_at": timezone.now()}, staff),
        ({"owner": manager}, manager),
    ):
        FollowUp.objects.update(**change)
        assert (told(), told()) == ([(reader.email, "1 overdue follow-up")], [])
    FollowUp.objects.update(owner=staff, due_at=timezone.now(), done_at=timezone.now())
    assert told() == []


def test_a_mailbox_is_reported_after_five_minutes_and_once_an_outage(desk, told, manager, staff):
    for _ in range(2):
        Mailbox.objects.update(last_error="The server refused the password")
        assert told() == []
        Outage.objects.update(created_at=timezone.now() - timedelta(minutes=5))
        assert (told(), told()) == ([(manager.email, "1 failing mailbox")], [])
        assert "The server refused the password" in text_of(desk.sent[-1])
        Mailbox.objects.update(last_error="")
        assert told() == []


def test_a_flood_shares_one_mail(desk, told, staff):
    thread = desk.held().thread
    overdue(thread, staff)
    assert len(told()) == 1
    for _ in range(30):
        overdue(thread, staff)
    assert told(later=False) == []
    assert told() == [(staff.email, "30 overdue follow-ups")]
    assert (text_of(desk.sent[-1]).count("Overdue:"), "And 5 more" in text_of(desk.sent[-1])) == (25, True)


def test_a_digest_leaves_at_eight_in_the_workspace_without_what_was_dealt_with(
    desk, told, staff, monkeypatch
):
    Workspace.objects.update(time_zone="Asia/Tokyo")
    submit(as_user(staff), "/account/", pace="daily")
    thread = desk.held().thread
    done, *_ = (overdue(thread, staff) for _ in range(3))
    assert told() == []
    FollowUp.objects.filter(pk=done.pk).update(done_at=timezone.now())
    Notice.objects.update(created_at=datetime(2100, 1, 1, 3, tzinfo=UTC))

    monkeypatch.setattr(timezone, "now", lambda: datetime(2100, 1, 1, 22, 59, tzinfo=UTC))
    finding.sweep()
    assert Subscription.objects.get().turn is None
    monkeypatch.setattr(timezone, "now", lambda: datetime(2100, 1, 1, 23, 0, tzinfo=UTC))
    finding.sweep()
    monkeypatch.undo()
    desk.run_later()
    assert [mail["Subject"] for mail in desk.sent] == ["Tern Kayaks: 2 overdue follow-ups"]


def test_somebody_who_chose_no_notices_gets_none(desk, told, manager):
    submit(as_user(manager), "/account/", pace="never", name="Melanie")
    desk.mail(ANGRY)
    assert (told(), fresh(manager).name) == ([], "Melanie")


@pytest.mark.parametrize("because", ["throwaway", "imported"])
def test_rehearsals_and_history_make_no_notice(desk, told, manager, because):
    message = desk.mail(ANGRY)
    if because == "throwaway":
        Workspace.objects.update(kind=Workspace.Kind.THROWAWAY)
        overdue(message.thread, manager)
    else:
        message.drafts.update(status="withdrawn")
        Message.objects.update(state="imported")
    assert (told(), Notice.objects.count()) == ([], 0)


@pytest.mark.parametrize("answer", ["451 Busy", "554 Not today"])
def test_smtp_trouble_is_shown_and_retried_and_touches_no_customers_mail(desk, told, manager, answer):
    message = desk.mail(ANGRY)
    desk.mailroom.data_answers = [answer]
    assert told() == []
    assert answer in words(as_user(manager).get("/account/"))
    assert (fresh(message).state, fresh(desk.mailbox).last_error) == ("held", "")
    assert Subscription.objects.get().not_before > Notice.objects.get().created_at + timedelta(seconds=59)
    assert told() == [(manager.email, "1 escalation")]


def test_a_notice_that_may_have_arrived_is_not_sent_again(desk, told, manager):
    desk.mail(ANGRY)
    desk.mailroom.data_answers = [desk.mailroom.HANG_UP]
    assert (len(told()), told()) == (1, [])


def test_another_mailbox_carries_the_notice_when_the_first_cannot(desk, told, manager):
    desk.mail(ANGRY)
    Mailbox.objects.update(smtp_port=free_port())
    Mailbox.objects.create(workspace=desk.workspace, address="sales@tern.example", **desk.mailroom.settings)
    told()
    assert [envelope.mail_from for envelope in desk.mailroom.envelopes] == ["sales@tern.example"]


def test_no_notice_goes_to_an_address_that_may_not_be_contacted(desk, told, manager):
    restrict(desk.workspace, manager.email, "do_not_contact", "")
    desk.mail(ANGRY)
    assert told() == []
    assert "is on the do-not-contact list" in words(as_user(manager).get("/account/"))


def test_the_sweep_only_queues_one_task_which_is_safe_to_run_twice(desk, manager):
    desk.mail(ANGRY)
    OrmQ.objects.all().delete()
    finding.sweep()
    finding.sweep()
    args = OrmQ.objects.get().task["args"]
    assert desk.sent == []
    telling.tell(*args)
    overdue(Thread.objects.get(), manager)
    finding.sweep()
    telling.tell(*args)
    assert len(desk.sent) == 1
