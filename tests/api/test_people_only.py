"""Where a second reply is a risk, a person may send and a key may not."""

import pytest

from autonomy import drafts, outreach
from autonomy.gates import Code
from autonomy.models import Draft
from autonomy.rewinding import rewind
from connect_site.runtime import pause, secret
from mail.contacting import restrict
from mail.models import Restriction
from tests.support.calling import fault
from tests.support.desk import fresh
from tests.support.mailroom import CUSTOMER


def restored(draft, staff):
    secret.check()
    pause.begin()
    rewind()
    pause.resume()


def answered_outside(draft, staff):
    Draft.objects.filter(pk=draft.pk).update(code=Code.PERSON_REPLIED)


def taken_back(draft, staff):
    drafts.release(draft, by=staff)
    drafts.undo(draft, by=staff)


def unsubscribed(draft, staff):
    restrict(draft.workspace, CUSTOMER, Restriction.Kind.UNSUBSCRIBED, "Asked us")


@pytest.mark.parametrize(
    ("happening", "words"),
    [
        (restored, "restored from a backup"),
        (answered_outside, "answered already"),
        (taken_back, "taken this draft back"),
        (unsubscribed, "unsubscribed"),
    ],
)
def test_only_a_person_sends(desk, api, staff, happening, words):
    draft = desk.held()
    happening(draft, staff)
    read = {"last_message_id": draft.messages.get().pk}
    assert words in fault(api.post(f"/drafts/{draft.pk}/send", revision=1))[2]
    assert words in fault(api.post(f"/threads/{draft.thread_id}/replies", text="Hello.", **read))[2]
    drafts.release(fresh(draft), by=staff)
    desk.run_later()
    assert len(desk.sent) == 1


def test_a_reply_that_may_have_arrived_says_so_and_is_not_sent_again(desk, api, mailroom):
    mailroom.data_answers = [mailroom.HANG_UP]
    path = f"/threads/{desk.mail().thread_id}"
    [draft] = api.items("/drafts", status="uncertain")
    assert (draft["status"], api.items("/drafts", status="failed")) == ("uncertain", [])
    assert "is uncertain" in fault(api.post(f"/drafts/{draft['id']}/send", revision=1))[2]
    read = {"last_message_id": api.get(path).json()["last_message_id"]}
    assert "may have arrived" in fault(api.post(f"{path}/replies", text="Hello.", **read))[2]


def test_a_forward_is_no_draft_to_decide_on(desk, api, staff):
    outreach.forward(desk.held().thread, "depot@tern.example", "For you", by=staff)
    [forward] = api.items("/drafts", status="released")
    assert "A forward" in fault(api.post(f"/drafts/{forward['id']}/discard", revision=1))[2]
