"""Paging, retries, errors and limits, which every route shares."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from connect_site.rest import admission
from connect_site.workspaces.models import Receipt
from mail.api import calls
from mail.models import Call, Contact
from tests.support.calling import ROOT, Caller, fault

ANA = {"address": "ana@post.example", "name": "Ana Ruiz"}
WAITING_FOR_US = "SELECT FROM pg_locks WHERE transactionid = pg_current_xact_id()::xid AND NOT granted"


def test_pages_give_each_row_once_while_rows_come_and_go(workspace, api):
    at = timezone.now() - timedelta(hours=1)
    rows = Contact.objects.bulk_create(
        Contact(
            workspace=workspace, address=f"{n}@post.example", created_at=at + timedelta(microseconds=n // 4)
        )
        for n in range(11)
    )
    seen, query = [], {}
    while query.get("cursor", "") is not None:
        page = api.get("/contacts", limit=3, **query).json()
        seen += [one["address"] for one in page["items"]]
        query["cursor"] = page["next_cursor"]
        Contact.objects.filter(address=seen[-1]).delete()
        Contact.objects.create(workspace=workspace, address=f"new{len(seen)}@post.example")
    assert sorted(seen) == sorted(row.address for row in rows)
    assert len(api.items("/contacts", created_after=(at + timedelta(minutes=1)).isoformat())) == 4


def test_a_retry_changes_nothing_and_its_receipt_holds_no_words(manager, api):
    first, again = (api.post("/contacts", once="ana@post.example", **ANA) for _ in range(2))
    assert (first.status_code, first.json()) == (again.status_code, again.json())
    assert first.status_code == 201
    assert "ana" not in str(list(Receipt.objects.values())).lower()
    for path, body in (("/contacts", {"address": "bo@post.example"}), ("/memory", {"key": "a", "text": "b"})):
        assert fault(api.post(path, once="ana@post.example", **body))[:2] == (409, "conflict")
    assert (
        Caller(manager).post("/contacts", once="ana@post.example", address="bo@post.example").status_code
        == 201
    )

    Contact.objects.all().delete()
    assert fault(api.post("/contacts", once="ana@post.example", **ANA))[:2] == (410, "gone")
    Receipt.objects.update(created_at=timezone.now() - timedelta(hours=24))
    assert api.post("/contacts", once="ana@post.example", **ANA).status_code == 201
    assert Receipt.objects.count() == 1


def test_a_refused_request_uses_up_no_idempotency_key(api):
    assert api.post("/memory", once="1", key="empty").status_code == 422
    assert api.items("/memory") == []
    assert api.post("/memory", once="1", key="full", text="Be brief.").status_code == 201


@pytest.mark.django_db(transaction=True)
def test_a_retry_that_overtakes_the_first_request_waits_for_it(workspace, api, monkeypatch):
    contact, inside, named = Contact.objects.create(workspace=workspace, **ANA), Event(), calls.named

    def until_the_retry_waits(*args):
        if not inside.is_set():
            inside.set()
            with connection.cursor() as cursor:
                while not retried.is_set():
                    cursor.execute(WAITING_FOR_US)
                    if cursor.rowcount:
                        break
        return named(*args)

    def post(after=None):
        try:
            assert not after or after.wait(60)
            return api.post("/calls", once="1", contact_id=contact.pk, notes="Rang.").json()["id"]
        finally:
            retried.set()
            connection.close()

    retried = Event()
    monkeypatch.setattr(calls, "named", until_the_retry_waits)
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(post, [None, inside]))
    assert answers == [str(Call.objects.get().pk)] * 2


@pytest.mark.parametrize(
    ("error", "answer"),
    [(KeyError("secret"), (500, "server_error")), (OperationalError(), (503, "unavailable"))],
)
def test_a_failure_has_the_same_shape_and_leaves_nothing_behind(api, monkeypatch, caplog, error, answer):
    def failing(*args, **kwargs):
        raise error

    monkeypatch.setattr("mail.api.contacts.ContactOut.rows", failing)
    api.client.raise_request_exception = False
    response = api.post("/contacts", once="1", **ANA)
    assert fault(response)[:2] == answer
    assert "secret" not in response.text
    assert [record.exc_info[1] for record in caplog.records if record.exc_info] == [error]
    assert not Contact.objects.exists()
    assert not Receipt.objects.exists()


def test_bad_requests_are_refused_in_one_shape_that_names_the_cause(api, monkeypatch):
    monkeypatch.setattr(admission, "LARGEST_UPLOAD", 1000)
    memory, big = '{"key": "k", "text": "%s"}', "9" * 5000
    cases = [
        ("GET", "/", "", 404, "no such route"),
        ("POST", "/nowhere", "", 404, "no such route"),
        ("GET", "/threads/", "", 404, "no such route"),
        ("GET", "/threads/7", "", 404, "no UUID"),
        ("PUT", "/contacts", "", 405, "GET, POST"),
        ("POST", "/contacts", "{", 400, "JSON"),
        ("POST", "/contacts", "[" * 100_000, 400, "JSON"),
        ("POST", "/contacts", b'"\xff"', 400, "UTF-8"),
        ("POST", "/contacts", "[]", 422, "valid dictionary"),
        ("POST", "/contacts", '{"address": "nobody"}', 422, "address: Enter a valid email"),
        ("POST", "/contacts", '{"address": "a@b.example", "leed": "lost"}', 422, "leed:"),
        ("POST", "/contacts", '{"address": "a@b.example", "name": null}', 422, "name:"),
        ("POST", "/contacts", '{"address": "a@b.example", "\\ud800": 1}', 422, ""),
        ("POST", "/memory", memory % "\\u0000", 422, "text: Text cannot hold NUL"),
        ("POST", "/memory", memory % "\\ud800", 422, "surrogate"),
        ("POST", "/memory", memory % ("x" * 2**21), 413, "2 MB"),
        ("PATCH", "/policy", f'{{"threshold": {big}}}', 400, "JSON"),
        ("PATCH", "/policy", f'{{"threshold": {big[:30]}}}', 422, "threshold:"),
        ("PATCH", "/policy", '{"threshold": NaN}', 422, "threshold:"),
        ("PATCH", "/policy", '{"sensitive_topics": ["\\u0000"]}', 422, "NUL"),
        ("GET", "/threads?stat=held", "", 422, "stat: This route has no such parameter"),
        ("GET", "/threads?search=%00", "", 422, "NUL"),
        ("GET", f"/threads?limit={big}", "", 422, "limit:"),
        ("GET", "/threads?cursor=%C3%A9", "", 422, "cursor:"),
        ("GET", f"/threads?cursor={'_' * 32}", "", 422, "cursor:"),
        ("GET", "/threads?created_after=0001-01-01T00:00:00%2B23:00", "", 422, "year"),
        ("GET", "/threads?created_after=2026-01-01T00:00:00", "", 422, "timezone"),
        ("GET", f"/threads?{'a&' * 2000}", "", 400, "too many fields"),
    ]
    for method, path, body, status, cause in cases:
        found, _, message = fault(api.client.generic(method, ROOT + path, body, "application/json"))
        assert (path[:40], found, cause in message) == (path[:40], status, True), message
    assert api.get("/threads", created_after="2026-01-01T00:00:00+23:00").status_code == 200
    assert fault(api.upload("/imports", "a.txt", b"x" * 1000))[0] == 413
    assert fault(api.client.generic("POST", f"{ROOT}/imports", "x", "multipart/form-data"))[0] == 400
    assert "255" in fault(api.post("/contacts", once="x" * 256, **ANA))[2]
