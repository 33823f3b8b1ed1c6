"""Every route in the schema, called with each kind of key and with none."""

import json
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from ninja.security import SessionAuth

from connect_site.api import api as root
from connect_site.workspaces import keys
from connect_site.workspaces.models import Role
from mail.models import WebForm
from mail.webforms import keys as form_keys
from tests.support.calling import ROOT, Caller, fault, stocked
from tests.support.mailroom import eml
from tests.support.visiting import as_user
from tests.test_every_url import MARK, everything_of, undone_afterwards

TEXT = {"text": "Paddles are blue."}
# What each route needs apart from ids, which come from the schema.
READS = """
    read_key list_members list_mailboxes read_mailbox list_messages read_message download_raw_mail
    download_attachment list_threads read_thread list_notes list_drafts read_draft list_follow_ups
    read_follow_up list_contacts read_contact list_calls read_call list_sources read_source read_import
    list_imported_files list_facts read_fact list_gaps read_gap list_memory read_memory
"""
FOR_STAFF = {name: {} for name in READS.split()} | {
    "post_message": {"sender": "bo@post.example", **TEXT},
    "post_raw_mail": {"file": ("mail.eml", eml("Hello?"))},
    "change_thread": {"priority": "low"},
    "add_note": TEXT,
    "edit_draft": {"revision": 1, "cc": ["bo@post.example"]},
    "send_draft": {"revision": 1},
    "discard_draft": {"revision": 1},
    "reply_to_thread": {"text": "Thank you."},
    "add_follow_up": {"promise": "We will ring."},
    "change_follow_up": {"promise": "We will write."},
    "finish_follow_up": {},
    "add_contact": {"address": "new@post.example"},
    "change_contact": {"lead": "lost"},
    "log_call": {"notes": "Rang."},
    "change_call": {"notes": "Rang twice."},
    "delete_call": {},
    "add_source": {"title": "Paddles", **TEXT},
    "change_source": {"internal": True},
    "delete_source": {},
    "upload_file": {"file": ("paddles.txt", b"Paddles are blue.")},
    "add_fact": TEXT,
    "correct_fact": TEXT,
    "retire_fact": {},
    "answer_gap": {"question": "Do you sell cages?", "answer": "We sell no cages."},
    "dismiss_gap": {},
    "add_memory": {"key": "colour", **TEXT},
    "change_memory": TEXT,
    "delete_memory": {},
}
FOR_MANAGERS = {
    **{
        name: {}
        for name in ("read_policy", "list_decisions", "read_decision", "read_usage", "list_model_calls")
    },
    "change_policy": {"threshold": 10},
}
FOR_A_FORM = {"post_to_form": {"email": "bo@post.example", "message": "Hello?"}}
NEEDS = FOR_STAFF | FOR_MANAGERS | FOR_A_FORM


class Route:
    def __init__(self, schema, path, method, details):
        self.path, self.method, self.name = path, method, details["operationId"]
        fields = {one["name"]: one["schema"] for one in details["parameters"] if one["in"] == "query"}
        self.kind, body = next(iter(details.get("requestBody", {}).get("content", {"": {}}).items()))
        body = body.get("schema", {})
        body = schema["components"]["schemas"][body["$ref"].rpartition("/")[2]] if "$ref" in body else body
        self.fields = fields | body.get("properties", {})
        self.in_path = [path.split("/")[3]] if "{" in path else []
        named = [name for name, field in self.fields.items() if '"uuid"' in json.dumps(field)]
        self.required = self.in_path + [name for name in named if name in body.get("required", [])]
        self.places = self.in_path + named  # Everywhere that it takes an id.

    def call(self, client, ids, **instead):
        values = {name: ids[name] for name in self.required} | instead
        url = self.path
        for name in self.in_path:
            url = url.format(**dict.fromkeys(["id", "form"], values.pop(name)))
        values = {name: [pk] if name.endswith("_ids") else pk for name, pk in values.items()} | NEEDS[
            self.name
        ]
        if self.method == "get":
            return client.get(f"{url}?{urlencode(values)}")
        if "file" in values:
            return client.post(url, values | {"file": SimpleUploadedFile(*values["file"])})
        return getattr(client, self.method)(url, values, "application/json")


def routes():
    schema = Client().get(f"{ROOT}/openapi.json").json()
    return [Route(schema, path, *one) for path, methods in schema["paths"].items() for one in methods.items()]


def test_the_walk_knows_every_route_and_the_schema_hides_only_the_assistants():
    assert sorted(route.name for route in routes()) == sorted(NEEDS)
    for router in root._get_bound_routers():
        for one in (one for view in router.path_operations.values() for one in view.operations):
            for_pages = router.prefix.endswith("assistant") and isinstance(one.auth_callbacks[0], SessionAuth)
            assert for_pages or one.view_func.__name__ in NEEDS


def test_no_key_reaches_another_workspaces_rows(workspace, other_workspace, outsider):
    ours, theirs = stocked(workspace, MARK), stocked(other_workspace, "otter")
    stranger, before, faults = Caller(outsider), everything_of(workspace), []
    for route in routes():
        every = {name: ours[name] for name in route.places}
        # Also one of our ids at a time among their own, so that no earlier check hides a missing one.
        for named in [every, *({name: pk} for name, pk in every.items() if len(every) > 1)]:
            with undone_afterwards():
                response = route.call(stranger.client, theirs, **named)
                shown = response.content.decode()
                filters = route.method == "get" and not named.keys() & set(route.in_path)
                checks = {
                    "changes our rows": route.method != "get" and everything_of(workspace) != before,
                    "shows our rows": any(word in shown for word in (MARK, *ours.values())),
                    "takes our id": named
                    and not filters
                    and response.status_code not in (401, 404, 409, 422),
                    "ignores a filter": named and filters and response.json()["items"],
                    "is refused its own": not named and response.status_code >= 300,
                }
            faults += [f"{route.name} {words}: {list(named)}" for words, holds in checks.items() if holds]
    assert faults == []
    assert everything_of(workspace) == before


def test_each_route_lets_in_only_the_keys_that_may(workspace, manager):
    ours = stocked(workspace, MARK)
    revoked, form_key = Caller(manager), form_keys.replace(WebForm.objects.get())
    keys.revoke(revoked.key, by=manager)
    callers = {
        "manager": (Caller(manager).client, FOR_STAFF | FOR_MANAGERS),
        "staff": (Caller(manager, Role.STAFF).client, FOR_STAFF),
        "form": (Client(headers={"Authorization": f"Bearer {form_key}"}), FOR_A_FORM),
        "revoked": (revoked.client, {}),
        "no key": (Client(), {}),
        "session": (as_user(manager), {}),
    }
    before, faults, saw_ours = everything_of(workspace), [], set()
    for route in routes():
        for who, (client, allowed) in callers.items():
            if route.name in allowed:
                with undone_afterwards():
                    response = route.call(client, ours)
                right = response.status_code < 300 and f"{MARK}-password".encode() not in response.content
                saw_ours |= {route.name} if MARK.encode() in response.content else set()
            else:
                response = route.call(client, ours)
                right = fault(response)[0] == (403 if who == "staff" and route.name in FOR_MANAGERS else 401)
            faults += [] if right else [f"{who} {route.name}: {response.status_code} {response.text[:200]}"]
    assert faults == []
    assert len(everything_of(workspace) - before) == 1  # When the staff key was last used.
    assert saw_ours > set(READS.split()) - {"read_key", "read_import"}  # Or "shows our rows" could not fail.


def test_a_page_takes_as_many_queries_for_three_rows_as_for_one(workspace, api):
    lists = [route for route in routes() if "cursor" in route.fields and not route.in_path]

    def queries():
        counts = {}
        for route in lists:
            with CaptureQueriesContext(connection) as captured:
                found = len(route.call(api.client, {}).json()["items"])
            counts[route.name] = len(captured), found
        return counts

    stocked(workspace, "finch")
    api.get("/key")
    few = queries()
    stocked(workspace, "volcano")
    stocked(workspace, "trombone")
    many = queries()
    assert {name: count for name, (count, _) in many.items()} == {name: one[0] for name, one in few.items()}
    assert all(many[name][1] > found > 0 for name, (_, found) in few.items())
