"""Whose mail a free worker takes up."""

import pytest
from django.db import connection

from connect_site.runtime.places import announce_places
from mail import leases
from mail.inbound import receive
from mail.models import Mailbox
from tests.support.desk import QUESTION
from tests.support.mailroom import eml

URGENT = "Urgent: the hull has cracked."


@pytest.fixture
def write(workspace, other_workspace):
    """A group of six workers runs, so there are four places."""

    def write(to, count=1, text=QUESTION):
        mailbox, _ = Mailbox.objects.get_or_create(workspace=to, address="help@tern.example")
        for _ in range(count):
            receive(mailbox, eml(text, sender=f"c{mailbox.messages.count()}@post.example"))

    announce_places(6)
    yield write
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_unlock_all()")


def taken_up():
    return list(iter(leases.claim, None))


def test_a_flood_leaves_workers_for_an_urgent_mail_and_for_another_workspace(
    write, workspace, other_workspace
):
    write(workspace, 9)
    flood = taken_up()
    assert len(flood) == 4

    write(workspace, 2, URGENT)
    assert [lease.messages[0].text.strip() for lease in taken_up()] == [URGENT]
    write(other_workspace, 2)
    assert [lease.thread.workspace for lease in taken_up()] == [other_workspace]


def test_a_place_that_comes_free_goes_to_the_workspace_with_fewest_in_hand(write, workspace, other_workspace):
    write(workspace, 9)
    flood = taken_up()
    write(other_workspace, 9)
    for lease in flood[:2]:
        leases.end(lease)
    assert [lease.thread.workspace for lease in taken_up()] == [other_workspace] * 2
