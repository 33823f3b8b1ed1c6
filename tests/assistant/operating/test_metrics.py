from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from connect_site.ai import metering
from connect_site.ai.models import ChatModel, Usage
from connect_site.runtime import pause, secret
from mail.models import Mailbox, Message
from mail.terms import State
from tests.support.desk import UNKNOWN

TOKEN = "a-token-for-the-monitor"


@pytest.fixture
def scrape(client, settings):
    settings.CONNECT_METRICS_TOKEN = TOKEN

    def figures():
        text = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
        return {
            " ".join([one.name.removeprefix("connect_"), *sorted(one.labels.values())]): one.value
            for family in text_string_to_metric_families(text)
            for one in family.samples
        }

    return figures


def test_metrics_are_off_until_there_is_a_token_and_then_need_it(client, settings, manager):
    client.force_login(manager)
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.CONNECT_METRICS_TOKEN = TOKEN
    for wrong in ("", "Bearer ", f"Bearer {TOKEN}x", "Bearer é"):
        assert client.get("/metrics", headers={"Authorization": wrong}).status_code == 401


def test_metrics_follow_the_mail_of_each_workspace(desk, other_workspace, scrape):
    desk.mail()
    desk.mail(UNKNOWN, sender="bo@post.example")
    unsure = desk.mail(UNKNOWN, sender="cy@post.example")
    Message.objects.filter(pk=unsure.pk).update(state=State.UNCERTAIN)
    desk.take(sender="di@post.example")
    Message.objects.filter(state=State.WAITING).update(received_at=timezone.now() - timedelta(hours=2))
    Mailbox.objects.update(last_error="No answer", backlog=7)
    secret.check()
    pause.begin()

    figures = scrape()
    expected = {
        "waiting_mails tern": 1,
        "held_threads tern": 1,
        "uncertain_threads tern": 1,
        "failed_threads tern": 0,
        "decisions_last_hour sent tern": 1,
        "decisions_last_hour held tern": 2,
        "mailboxes tern": 1,
        "failing_mailboxes tern": 1,
        "unwatched_mailboxes tern": 1,
        "unfetched_mails tern": 7,
        "worker_groups": 0,
        "paused": 1,
    }
    assert {name: figures[name] for name in expected} == expected
    assert 7200 <= figures["oldest_waiting_seconds tern"] < 9000
    assert {value for name, value in figures.items() if "other" in name.split()} == {0}


def test_a_reply_that_the_mail_server_puts_off_shows_in_the_outbox(desk, scrape):
    desk.mailroom.data_answers.append("451 Try later")
    desk.mail()
    figures = scrape()
    assert (figures["outbox_replies tern"], figures["waiting_mails tern"]) == (1, 0)
    assert figures["oldest_outbox_seconds tern"] > 0


def test_model_calls_are_counted_for_an_hour(model, workspace, scrape):
    for error in ("", "", "Timed out"):
        metering.record(ChatModel.of(workspace), "draft", "m", metering.Tokens(10**6, 0, False), 1, error)
    old = Usage.objects.filter(error="").first()
    Usage.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(minutes=61))
    figures = scrape()
    assert [figures[f"model_{name}_last_hour tern"] for name in ("calls", "failures", "cost")] == [2, 1, 4]
