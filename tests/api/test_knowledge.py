"""Sources, Facts, gaps, memory, contacts and the policy."""

import io
import zipfile

from autonomy.models.trust import Standing
from connect_site.workspaces.models import Role
from knowledge.models import Source
from tests.support.calling import Caller, fault
from tests.support.desk import UNKNOWN
from tests.support.trials import reviewed

TOURS = "Guided moonlight tours of the estuary leave every Friday at 9pm."


def test_a_source_is_typed_and_a_correction_survives_its_new_text(api):
    source = api.post("/sources", title="Paddles", text="Paddles are blue.", internal=True).json()
    [fact] = api.items("/facts", source_id=source["id"])
    assert api.patch(f"/facts/{fact['id']}", text="Paddles are red.").json()["version"] == 2
    source = api.patch(f"/sources/{source['id']}", text="Paddles are blue.\n\nKayaks weigh 20 kg.").json()
    assert (source["fact_count"], source["internal"]) == (2, True)
    assert api.post(f"/facts/{fact['id']}/retire").json()["text"] == "Paddles are red."
    assert [one["text"] for one in api.items("/facts", retired=False)] == ["Kayaks weigh 20 kg."]
    Source.objects.update(kind=Source.Kind.PAGE)
    assert "web page" in fault(api.patch(f"/sources/{source['id']}", title="New"))[2]


def test_only_a_manager_key_lets_prices_be_quoted(manager, api):
    program, new, quoted = (
        Caller(manager, Role.STAFF),
        {"title": "A", "text": "It costs £5."},
        {"prices_may_be_quoted": True},
    )
    path = f"/sources/{program.post('/sources', **new).json()['id']}"
    tries = [
        program.post("/sources", **new, **quoted),
        program.patch(path, **quoted),
        program.upload("/imports", "a.txt", b"It costs 5.", **quoted),
    ]
    assert [fault(one)[0] for one in tries] == [403] * 3
    assert api.patch(path, **quoted).json()["prices_may_be_quoted"]


def test_an_upload_shows_its_progress_and_what_became_of_each_file(desk, api):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("tours.txt", TOURS)
        archive.writestr("broken.pdf", "Not one")
    fields = {"internal": "true", "mailbox_ids": [desk.mailbox.pk], "once": "1"}
    made, again = (api.upload("/imports", "all.zip", content.getvalue(), **fields).json() for _ in range(2))
    assert (made["finished"], again) == (False, made)
    assert fault(api.upload("/imports", "all.zip", b"Other bytes", **fields))[0] == 409
    off = {"may_replace": "true", "prices_may_be_quoted": "false"}
    assert "turns nothing off" in fault(api.upload("/imports", "a.txt", b"It costs 5.", **off))[2]
    assert "internl:" in fault(api.upload("/imports", "a.txt", b"Secret.", internl="true"))[2]
    desk.run()
    assert api.get(f"/imports/{made['id']}").json() == made | {
        "finished": True,
        "files": 2,
        "done": 1,
        "failed": 1,
    }
    [pk] = [one["source_id"] for one in api.items(f"/imports/{made['id']}/files") if one["state"] == "done"]
    source = api.get(f"/sources/{pk}").json()
    assert (source["internal"], source["mailbox_ids"]) == (True, [str(desk.mailbox.pk)])


def test_answering_a_gap_drafts_again_for_those_who_wait(desk, api):
    desk.policy(auto_send_email=False)
    desk.held()
    [gap] = api.items("/gaps", open=True)
    assert gap["customers_waiting"] == 1
    assert api.post(f"/gaps/{gap['id']}/answer", question=UNKNOWN, answer=TOURS).json()["source_id"]
    assert fault(api.post(f"/gaps/{gap['id']}/answer", question=UNKNOWN, answer="No."))[0] == 400
    desk.run()
    assert TOURS in api.items("/drafts", status="held")[0]["text"]
    assert (api.items("/gaps", open=True), Source.objects.count()) == ([], 2)


def test_contacts_and_memory_are_checked_as_their_pages_check_them(api):
    contact = api.post("/contacts", address="Ana@Post.example").json()
    assert "already exists" in fault(api.post("/contacts", address="ana@post.example"))[2]
    assert fault(api.patch(f"/contacts/{contact['id']}", address="bo@post.example"))[0] == 422
    api.patch(f"/contacts/{contact['id']}", lead="active_client")
    assert api.items("/contacts", address="ANA@post.example")[0]["lead"] == "active_client"

    new = {"key": "Hand  Ling", "contact_id": contact["id"], "directives": ["review"]}
    memory = api.post("/memory", **new).json()
    assert (memory["tier"], memory["key"], memory["directives"]) == ("contact", "hand ling", ["review"])
    assert "already has a row" in fault(api.post("/memory", **new))[2]
    assert "only one of" in fault(api.post("/memory", channel="form", **new))[2]
    assert "directives: “blok” is not" in fault(api.patch(f"/memory/{memory['id']}", directives=["blok"]))[2]
    assert "what to remember" in fault(api.patch(f"/memory/{memory['id']}", directives=[]))[2]


def test_a_new_policy_is_tested_against_the_reviews(workspace, api):
    reviewed(workspace, 200)
    policy = api.patch(
        "/policy", auto_send_email=True, error_budget=10, sensitive_topics=["war", "tax"]
    ).json()
    assert (policy["threshold"], policy["sensitive_topics"]) == (80, ["war", "tax"])
    assert Standing.objects.get().earned
    assert api.patch("/policy", error_budget=None).json()["error_budget"] is None
