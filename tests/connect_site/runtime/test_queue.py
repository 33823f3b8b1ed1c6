from datetime import timedelta

import pytest
from django.db import transaction
from django_q.signing import SignedPackage

from connect_site.runtime.broker import NotifyingBroker
from connect_site.runtime.tasks import queue, wake

pytestmark = pytest.mark.django_db


def next_task():
    return [SignedPackage.loads(payload)["func"] for _, payload in NotifyingBroker().dequeue()]


def test_a_task_is_handed_out_once_and_not_before_its_time():
    queue("later", delay=timedelta(hours=1))
    queue("now")
    assert [next_task(), next_task()] == [["now"], []]


def test_wakes_for_one_task_run_as_one_and_other_tasks_each_run():
    for _ in range(2):
        wake("mail")
        wake("imports")
        queue("notice")
    assert [next_task() for _ in range(4)] == [["mail"], ["imports"], ["notice"], ["notice"]]
    wake("mail")  # While the first is at work, which may have looked already.
    assert [next_task(), next_task()] == [["mail"], []]


def test_a_task_is_rolled_back_with_its_rows():
    with transaction.atomic():
        queue("never")
        transaction.set_rollback(True)
    assert next_task() == []


def test_health_says_when_no_workers_run(client):
    response = client.get("/healthz")
    assert (response.status_code, response.text) == (503, "No workers are running.\n")
