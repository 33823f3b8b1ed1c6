"""After a restore: what waits for the operator, and what only a person may ever send."""

from datetime import timedelta

import pytest
from django.utils import timezone

from autonomy import copies, drafts, outbox, outreach
from autonomy.gates import Code
from autonomy.gates.rules import BEFORE_RESTORE
from autonomy.models import Copy, Draft, Outgoing
from autonomy.notices import finding
from autonomy.rewinding import rewind
from connect_site.runtime import pause, secret
from connect_site.workspaces import invitations, passwords
from mail import leases
from mail.models import Message
from mail.terms import State
from tests.support.desk import ANGRY, fresh, hold_codes
from tests.support.fetching import fetch
from tests.support.mailroom import CUSTOMER
from tests.support.visiting import as_user, words

BANNER = "Sending is paused after a restore. Replies wait until the operator runs connect-mail resume."


def restore():
    secret.check()
    pause.begin()
    rewind()


def work(desk):
    for sweep in (leases.sweep, outbox.sweep, copies.sweep, finding.sweep):
        sweep()
    desk.run_later()


def resume(desk):
    assert pause.resume()
    work(desk)
    work(desk)


@pytest.mark.parametrize("worked_in_the_pause", [True, False])
def test_mail_from_before_the_resume_is_held_unacknowledged_and_later_mail_is_answered(
    desk, worked_in_the_pause
):
    desk.policy(acknowledge=True)
    leased = desk.take(sender="leased@post.example")
    assert leases.claim()
    waiting = desk.take(sender="waiting@post.example", received_at=timezone.now() + timedelta(hours=1))
    arrived = timezone.now()
    restore()
    in_the_pause = desk.take(sender="meanwhile@post.example")
    if worked_in_the_pause:
        work(desk)
        assert not Outgoing.objects.filter(status=Outgoing.Status.QUEUED)
    resume(desk)
    fetched_again = desk.mail(sender="again@post.example", received_at=arrived)
    for message in map(fresh, (leased, waiting, in_the_pause, fetched_again)):
        assert (message.state, message.reason) == (State.HELD, BEFORE_RESTORE.reason)
    assert desk.sent == []

    drafts.redraft(waiting.thread, by=None)
    assert desk.mail().state == State.ANSWERED_AUTOMATICALLY
    assert [mail["To"].addresses[0].addr_spec for mail in desk.sent] == [CUSTOMER]


def test_nothing_in_the_backups_outbox_leaves_by_itself(desk, staff):
    desk.mailroom.rcpt_answers = {"cc@post.example": ["450 Later"], "auto@post.example": ["450 Later"]}
    copied = desk.held(sender="copied@post.example")
    drafts.edit(copied, copied.latest().text, by=staff, cc=["cc@post.example"])
    drafts.release(copied, by=staff)
    desk.run_later()
    automatic = desk.mail(sender="auto@post.example")
    by_person, sending = (desk.held(sender=f"{name}@post.example") for name in ("person", "sending"))
    drafts.release(sending, by=staff)
    sending.outgoing.update(not_before=timezone.now())
    assert outbox._commit_to_sending(sending.outgoing.get().pk)
    drafts.release(by_person, by=staff)
    forward = outreach.forward(copied.thread, "depot@tern.example", "For you", by=staff)
    assert Outgoing.objects.filter(status=Outgoing.Status.QUEUED).count() == 3
    Copy.objects.update(not_before=timezone.now())

    restore()
    resume(desk)
    assert len(desk.sent) == 1
    for thread, state in [
        (automatic.thread, State.HELD),
        (by_person.thread, State.HELD),
        (sending.thread, State.UNCERTAIN),
    ]:
        assert (fresh(thread).state, fresh(thread).reason) == (state, BEFORE_RESTORE.reason)
    assert forward.outgoing.get().mail.reason == BEFORE_RESTORE.reason
    assert Copy.objects.get().status == Copy.Status.UNCERTAIN

    drafts.release(fresh(by_person), by=staff)
    desk.run_later()
    assert len(desk.sent) == 2


def test_what_was_held_warns_of_the_restore_once_and_keeps_its_other_reasons(desk, staff):
    unsure, angry = desk.held().messages.get(), desk.mail(ANGRY, sender="bo@post.example")
    reasons = hold_codes(unsure)
    restore()
    restore()
    assert hold_codes(unsure) == [Code.BEFORE_RESTORE, *reasons]
    assert fresh(unsure.thread).reason == BEFORE_RESTORE.reason
    assert Draft.objects.get(messages=angry).code == fresh(angry.thread).code == Code.ESCALATED
    assert fresh(angry).reason == f"{angry.reason}. {BEFORE_RESTORE.reason}"
    assert "check the Sent folder" in words(as_user(staff).get(angry.thread.get_absolute_url()))


def test_nothing_leaves_during_the_pause_and_what_people_sent_leaves_after_it(desk, staff, manager):
    assert desk.mail(sender="early@post.example").reply.to_file
    desk.mail(ANGRY, sender="angry@post.example")
    finding.sweep()  # Its task comes with the backup.
    desk.sent.clear()
    restore()
    drafts.release(desk.held(), by=staff)
    invitations.invite(desk.workspace, "new@tern.example", "staff", by=manager)
    passwords.ask_for_reset(staff.email, client="127.0.0.1")
    work(desk)
    work(desk)
    fetch()
    assert desk.sent == []
    assert Message.objects.filter(to_file=True).count() == 1

    resume(desk)
    fetch()
    assert sorted(mail["To"].addresses[0].addr_spec for mail in desk.sent) == sorted(
        [CUSTOMER, manager.email, staff.email, "new@tern.example"]
    )
    assert not Message.objects.filter(to_file=True)


@pytest.mark.parametrize("path", ["/inbox/", "/admin/mail/contact/"])
def test_pages_show_the_pause_while_it_lasts(staff, path):
    client = as_user(staff)
    restore()
    assert BANNER in words(client.get(path, follow=True))
    pause.resume()
    assert BANNER not in words(client.get(path, follow=True))
