from datetime import timedelta

import pytest
from django.utils import timezone
from django_q.models import OrmQ, Task

from assistant.models import Conversation, PrivacyAction, Rehearsal, RehearsedMail, Retention
from assistant.privacy import retention
from autonomy import follow_ups, handling
from autonomy.models import Decision, Note
from knowledge import gaps
from knowledge.models import Gap
from mail.inbound import receive
from mail.models import Call, Contact, Mailbox, Message, Thread
from mail.terms import Lead, Stage, State
from memory.keeping import keep_for
from tests.assistant.privacy.history import chat
from tests.support.desk import QUESTION, UNKNOWN
from tests.support.mailroom import eml
from tests.support.rows import asked
from tests.support.visiting import admin_url, as_user, submit, words


@pytest.fixture
def later(monkeypatch):
    """Makes all that exists 31 days older, since the decision log's dates cannot be changed."""

    def later():
        now = timezone.now()
        monkeypatch.setattr(retention, "_cutoff", lambda days: now + timedelta(days=30 - days))

    return later


def finished(mailbox, name, state=State.ANSWERED_BY_PERSON, **fields):
    thread = asked(mailbox, name, QUESTION, state).thread
    Thread.objects.filter(pk=thread.pk).update(**{"stage": Stage.RESOLVED} | fields)
    return thread


def sweep_all(desk):
    """Returns how many slices it took."""
    for slices in range(20):
        retention.sweep()
        retention.sweep()  # As another machine would.
        queued = [row for row in OrmQ.objects.all() if row.func() == retention.WORK]
        if not queued:
            return slices
        assert len(queued) == 1
        desk.run()
    raise AssertionError("It never ends")


def test_only_what_is_finished_and_untouched_for_the_period_goes(desk, manager, other_workspace, later):
    workspace, mailbox = desk.workspace, desk.mailbox
    elsewhere = finished(Mailbox.objects.create(workspace=other_workspace, address="a@other.example"), "Otto")
    raw = eml(QUESTION)
    receive(mailbox, raw)
    desk.mail("Away.", sender="away@post.example", Auto_Submitted="auto-replied")
    gaps.note(finished(mailbox, "Asker").messages.get(), [UNKNOWN])
    handling.merge(finished(mailbox, "Twice"), finished(mailbox, "Twice"), by=manager)
    Thread.objects.filter(contact__name="Twice").update(stage=Stage.RESOLVED)
    finished(mailbox, "Spam", State.HELD, stage=Stage.SPAM)
    Contact.objects.filter(pk=finished(mailbox, "Client").contact_id).update(lead=Lead.ACTIVE_CLIENT)
    keep_for(workspace, "Always review", finished(mailbox, "Remembered").contact)
    Call.objects.create(workspace=workspace, contact=finished(mailbox, "Caller").contact, notes="Old")
    chat(workspace, manager)
    rehearsal = Rehearsal.objects.create(workspace=workspace, state=Rehearsal.State.DONE)
    RehearsedMail.objects.create(workspace=workspace, rehearsal=rehearsal, number=0)
    running = Rehearsal.objects.create(workspace=workspace)

    stay = {
        state: finished(mailbox, state.title(), state) for state in ("held", "failed", "uncertain", "blocked")
    }
    stay["waiting"] = finished(mailbox, "Waiting", State.WAITING, stage=Stage.SPAM)
    Message.objects.filter(thread=stay["waiting"]).update(code="over_allowance")
    stay["open"] = finished(mailbox, "Open", stage=Stage.OPEN)
    stay["snoozed"] = finished(mailbox, "Snoozed", snoozed_until=timezone.now() + timedelta(days=99))
    stay |= {name: finished(mailbox, name) for name in ("Promised", "Wrote", "Noted", "Touched")}
    follow_ups.add(stay["Promised"], "Ring back", owner=manager)
    Thread.objects.filter(pk=stay["Promised"].pk).update(stage=Stage.RESOLVED)
    call = Call.objects.create(workspace=workspace, contact=stay["open"].contact, notes="Still matters")
    later()
    Message.objects.filter(thread=stay["Wrote"]).update(received_at=timezone.now())
    Note.objects.create(workspace=workspace, thread=stay["Noted"], text="New", by=manager)
    Decision.log(stay["Touched"], Decision.Outcome.CHANGED)
    recent = chat(workspace, manager).conversation

    assert sweep_all(desk) == 0  # It is off until a manager sets it.
    client, url = as_user(manager), admin_url("assistant_retention_change", Retention.of(workspace))
    assert "greater than or equal to 30" in words(submit(client, url, days="29"))
    assert "Nothing is that old" in words(submit(client, url, days="60"))
    shown = words(submit(client, url, days="30"))
    assert "7 finished threads 1 filtered mail 1 call 5 contacts 1 Assistant chat 1 rehearsal" in shown
    assert Retention.of(workspace).days is None

    contacts = Contact.objects.count()
    client.post(url, {"days": "30", "previewed": "yes"})
    sweep_all(desk)
    assert set(Thread.objects.all()) == {*stay.values(), elsewhere}
    assert Contact.objects.count() == contacts - 5
    assert Contact.objects.filter(name__in=["Client", "Remembered"]).count() == 2
    left = [list(model.objects.all()) for model in (Call, Conversation, Rehearsal, Gap)]
    assert left == [[call], [recent], [running], []]
    receive(mailbox, raw)
    assert not Message.objects.exclude(thread__in=Thread.objects.all()).exists()
    assert not Contact.objects.filter(name="Ana Ruiz").exists()
    assert PrivacyAction.objects.get().detail == "30 days"


def test_it_works_in_slices_and_stops_when_it_is_switched_off(desk, manager, later, monkeypatch):
    monkeypatch.setattr(retention, "SLICE", 2)
    for number in range(7):
        finished(desk.mailbox, f"Customer{number}")
    later()
    retention.set_period(desk.workspace, 30, by=manager)
    retention.sweep()
    desk.run()
    assert Thread.objects.count() == 5
    retention.sweep()
    retention.set_period(desk.workspace, None, by=manager)
    desk.run()
    assert Thread.objects.count() == 5
    retention.set_period(desk.workspace, 30, by=manager)
    assert sweep_all(desk) == 4  # The last finds nothing.
    assert not Contact.objects.exists()


def test_the_errors_of_failed_tasks_go_after_a_week(db):
    for name, days in (("old", 8), ("new", 6)):
        then = timezone.now() - timedelta(days=days)
        Task.objects.create(id=name, name=name, started=then, stopped=then, success=False)
    retention.sweep()
    assert Task.objects.get().name == "new"
