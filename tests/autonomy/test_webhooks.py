import json
import threading
from datetime import timedelta

import psycopg
import pytest
import standardwebhooks
from django.db import connection, transaction
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone

from autonomy.models import Decision, Delivery, Webhook
from autonomy.models.webhooks import Event
from autonomy.webhooks import attempts, delivering, managing
from connect_site.workspaces.models import Workspace
from mail.models import Contact, Mailbox, Thread
from tests.support.desk import ANGRY, fresh
from tests.support.mailroom import CUSTOMER
from tests.support.running import database_url, eventually
from tests.support.website import Website

EVERY = [Event.HELD, Event.ESCALATED, Event.SENT]


@pytest.fixture
def receiver(settings):
    with Website() as website:
        allowed = settings.CONNECT_ALLOWED_PRIVATE_HOSTS
        settings.CONNECT_ALLOWED_PRIVATE_HOSTS = [*allowed, f"127.0.0.1:{website.port}"]
        website.serve("/hook")
        yield website


@pytest.fixture
def webhook(workspace, receiver):
    return Webhook.objects.create(workspace=workspace, url=f"{receiver.url}/hook", events=EVERY)


def hold(workspace):
    mailbox, _ = Mailbox.objects.get_or_create(workspace=workspace, address=f"help@{workspace.slug}.example")
    contact, _ = Contact.objects.get_or_create(workspace=workspace, address=CUSTOMER)
    thread = Thread.objects.create(workspace=workspace, mailbox=mailbox, contact=contact)
    return Decision.log(thread, Decision.Outcome.HELD)


def verified(request, secret):
    return standardwebhooks.Webhook(secret).verify(request.body, dict(request.headers))


def deliver_later(webhook):
    Delivery.objects.update(not_before=Now())
    Webhook.objects.update(not_before=Now())
    delivering.deliver(webhook.pk)


def test_held_escalated_and_sent_arrive_signed_and_without_the_customers_words(desk, webhook, receiver):
    held = desk.held(subject="Zebrafinch")
    desk.mail(ANGRY, subject="Angry", sender="bo@post.example")
    desk.mail(sender="cy@post.example")
    desk.run_later()
    delivering.deliver(webhook.pk)

    told = [verified(request, webhook.secret) for request in receiver.requests]
    assert [one["type"] for one in told] == ["reply.held", "reply.escalated", "reply.sent"]
    links = told[0]["data"].pop("links")
    assert told[0]["data"] == {
        "workspace_id": str(desk.workspace.pk),
        "decision_id": str(held.decisions.get().pk),
        "thread_id": str(held.thread_id),
        "draft_id": str(held.pk),
        "code": held.code,
        "confidence": held.confidence,
        "automatic": True,
    }
    assert links["draft"].endswith(f"/api/v1/drafts/{held.pk}")
    assert links["page"].endswith(held.thread.get_absolute_url())
    everything = b"".join(request.body for request in receiver.requests).decode().lower()
    assert not [word for word in ("zebrafinch", "moonlight", "furious", "@", "ruiz") if word in everything]
    assert set(Delivery.objects.values_list("status", "result")) == {("delivered", "200 OK")}


def test_a_delivery_is_undone_with_its_decision(workspace, webhook):
    with transaction.atomic():
        hold(workspace)
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    assert not Delivery.objects.exists()


@pytest.mark.parametrize("why", ["off", "other events", "other workspace", "throwaway"])
def test_a_webhook_is_told_only_what_it_should_be(workspace, other_workspace, webhook, why):
    Webhook.objects.update(on=why != "off", events=[Event.SENT] if why == "other events" else EVERY)
    if why == "throwaway":
        Workspace.objects.update(kind=Workspace.Kind.THROWAWAY)
    hold(other_workspace if why == "other workspace" else workspace)
    assert not Delivery.objects.exists()


def test_a_failing_delivery_keeps_its_id_backs_off_for_a_day_and_is_given_up(workspace, webhook, receiver):
    receiver.serve("/hook", status=500)
    hold(workspace)
    delivering.deliver(webhook.pk)
    delivering.deliver(webhook.pk)
    assert len(receiver.requests) == 1
    waited = timedelta()
    while (delivery := Delivery.objects.get()).status == "waiting":
        waited += delivery.not_before - timezone.now()
        deliver_later(webhook)
    assert timedelta(hours=23) < waited < timedelta(hours=24)
    assert (delivery.status, delivery.attempts) == ("given_up", 9)
    assert {request.headers["webhook-id"] for request in receiver.requests} == {str(delivery.pk)}

    receiver.serve("/hook", bytes(2_000_000))
    managing.retry(webhook, delivery.pk)
    delivering.deliver(webhook.pk)
    assert (fresh(delivery).status, fresh(webhook).failing_since) == ("delivered", None)


def test_a_dead_address_is_not_tried_for_each_delivery_and_its_backlog_ends(workspace, webhook, receiver):
    receiver.serve("/hook", status=503, Retry_After="1800")
    for _ in range(3):
        hold(workspace)
    delivering.deliver(webhook.pk)
    assert len(receiver.requests) == 1
    assert fresh(webhook).not_before > timezone.now() + timedelta(minutes=25)

    yesterday = timezone.now() - timedelta(hours=25)
    Delivery.objects.update(created_at=yesterday)
    deliver_later(webhook)
    assert not Delivery.objects.filter(status="given_up").exists()  # They may have waited for Connect.
    Webhook.objects.update(failing_since=yesterday)
    hold(workspace)
    deliver_later(webhook)
    statuses = Delivery.objects.order_by("created_at").values_list("status", flat=True)
    assert list(statuses) == ["given_up"] * 3 + ["waiting"]


def test_a_redirect_is_a_failure_and_gone_turns_the_webhook_off(workspace, webhook, receiver):
    receiver.redirect("/hook", "/elsewhere", 307)
    hold(workspace)
    delivering.deliver(webhook.pk)
    assert receiver.asked() == ["/hook"]
    assert "Redirects are not followed" in Delivery.objects.get(status="waiting").result
    receiver.serve("/hook", status=410)
    deliver_later(webhook)
    assert not fresh(webhook).on


def test_a_private_host_that_is_no_longer_allowed_is_not_called(workspace, webhook, receiver, settings):
    settings.CONNECT_ALLOWED_PRIVATE_HOSTS = []
    hold(workspace)
    delivering.deliver(webhook.pk)
    assert receiver.requests == []
    assert "private address" in Delivery.objects.get().result


def test_nothing_leaves_during_a_pause(workspace, webhook, receiver, monkeypatch):
    hold(workspace)
    with monkeypatch.context() as patch:
        patch.setattr(delivering, "is_paused", lambda: True)
        delivering.deliver(webhook.pk)
    assert receiver.requests == []
    delivering.deliver(webhook.pk)
    assert len(receiver.requests) == 1


def test_both_secrets_sign_for_a_day_after_a_rotation_and_are_stored_encrypted(webhook, receiver):
    managing.rotate(webhook)
    old, new = webhook.secret, fresh(webhook).secret
    for _ in range(2):
        managing.send_test(webhook)
        delivering.deliver(webhook.pk)
        Webhook.objects.update(old_secret_until=timezone.now())
    during, after = receiver.requests
    assert verified(during, old) == verified(during, new)
    assert verified(after, new)["type"] == "webhook.test"
    with pytest.raises(standardwebhooks.WebhookVerificationError):
        verified(after, old)
    with connection.cursor() as cursor:
        cursor.execute("SELECT t::text FROM autonomy_webhook t")
        assert "whsec_" not in cursor.fetchone()[0]


def test_a_delivery_waits_for_the_machine_that_has_it_and_outlives_that_machine(workspace, webhook, receiver):
    hold(workspace)
    with psycopg.connect(database_url()) as other:
        other.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [f"webhook {webhook.pk}"])
        delivering.deliver(webhook.pk)
        assert receiver.requests == []
    eventually(lambda: delivering.deliver(webhook.pk) or receiver.requests)


@pytest.mark.django_db(transaction=True)
def test_one_workspaces_stuck_addresses_hold_up_neither_the_sweep_nor_another(
    workspace, other_workspace, receiver, monkeypatch
):
    monkeypatch.setattr(attempts, "SECONDS", 600)
    monkeypatch.setattr(delivering, "MOST_AT_ONCE", delivering.MOST_FOR_A_WORKSPACE + 1)
    let_go = threading.Event()
    receiver.answers["/stuck"] = lambda _: let_go.wait() and (200, {}, b"")
    for owner, path in [(workspace, "stuck")] * 5 + [(other_workspace, "hook")]:
        Webhook.objects.create(workspace=owner, url=f"{receiver.url}/{path}", events=EVERY)
    hold(workspace)
    hold(other_workspace)
    try:
        assert eventually(lambda: delivering.sweep() or receiver.asked()) == ["/hook"]
    finally:
        let_go.set()
    eventually(lambda: delivering.sweep() or not (delivering._serving or delivering._due().exists()))
    assert receiver.asked().count("/stuck") == 5


def test_old_deliveries_are_pruned(workspace, webhook):
    for days in (29, 31):
        aged = {"created_at": timezone.now() - timedelta(days=days), "status": "delivered"}
        Delivery.objects.create(workspace=workspace, webhook=webhook, body=str(days), **aged)
    delivering.sweep()
    assert Delivery.objects.get().body == "29"


def test_a_manager_adds_tests_and_retries_a_webhook(client, manager, receiver):
    client.force_login(manager)
    form = {"url": f"{receiver.url}/new", "events": ["reply.sent"], "on": "on"}
    page = client.post(reverse("admin:autonomy_webhook_add"), form, follow=True)
    webhook = Webhook.objects.get(events=["reply.sent"])
    assert webhook.secret in page.text

    client.post(reverse("admin:autonomy_webhook_test", args=[webhook.pk]))
    delivering.deliver(webhook.pk)
    change = reverse("admin:autonomy_webhook_change", args=[webhook.pk])
    assert "404 Not Found" in client.get(change).text

    client.post(change, form | {"url": f"{receiver.url}/hook"})
    retry = reverse("admin:autonomy_webhook_retry", args=[webhook.pk])
    client.post(retry, {"delivery": Delivery.objects.get(status="given_up").pk})
    delivering.deliver(webhook.pk)
    assert json.loads(receiver.requests[-1].body)["type"] == "webhook.test"
    assert "200 OK" in client.get(change).text
    assert fresh(webhook).secret == webhook.secret


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"url": "hooks.example"}, "not a web address"),
        ({"url": "https://ann:pw@hooks.example/"}, "without a user name"),
        ({"events": []}, "at least one event"),
        ({"events": ["webhook.test"]}, "valid choice"),
        ({}, "at most 1 webhooks"),
    ],
    ids=["no scheme", "password", "no event", "unknown event", "too many"],
)
def test_a_bad_webhook_is_refused_with_the_cause(client, manager, webhook, monkeypatch, typed, cause):
    monkeypatch.setattr(managing, "MOST_WEBHOOKS", 1)
    client.force_login(manager)
    form = {"url": webhook.url, "events": ["reply.sent"]} | typed
    assert cause in client.post(reverse("admin:autonomy_webhook_add"), form).text
    assert Webhook.objects.count() == 1


def test_turning_a_webhook_on_again_forgets_how_long_it_had_failed(webhook):
    Webhook.objects.update(on=False, failing_since=timezone.now() - timedelta(days=3))
    managing.save(webhook)
    assert (fresh(webhook).on, fresh(webhook).failing_since) == (True, None)
