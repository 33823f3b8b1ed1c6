from datetime import timedelta

import pytest
from django.db import transaction
from django_q.signing import SignedPackage

from connect_site.runtime.broker import NotifyingBroker
from connect_site.runtime.tasks import queue

pytestmark = pytest.mark.django_db


def next_task():
    return [SignedPackage.loads(payload)["func"] for _, payload in NotifyingBroker().dequeue()]


def test_a_task_is_handed_out_once_and_not_before_its_time():
    queue("later", delay=timedelta(hours=1))
    queue("now")
    assert [next_task(), next_task()] == [["now"], []]


def test_a_task_is_rolled_back_with_its_rows():
    with transaction.atomic():
        queue("never")
        transaction.set_rollback(True)
    assert next_task() == []


def test_health_says_when_no_workers_run(client):
    response = client.get("/healthz")
    assert (response.status_code, response.text) == (503, "No workers are running.\n")
