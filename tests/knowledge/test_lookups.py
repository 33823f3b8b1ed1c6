import json
import threading

import pytest
from django.db import connection
from django.urls import reverse

from connect_site.errors import Refused
from knowledge.lookups import calling
from knowledge.lookups.references import references_in
from knowledge.lookups.requests import url_for
from knowledge.models import Lookup
from tests.support.mailroom import CUSTOMER
from tests.support.orders import FIELDS, ORDER, PATH, SECRET, order
from tests.support.website import Website

QUERY = "query($search: String!, $email: String) { orders(query: $search) { nodes { subscription } } }"


@pytest.fixture
def shop():
    with Website() as site:
        yield site


def call(shop, address=CUSTOMER, **fields):
    lookup = Lookup(**FIELDS | {"url": shop.url + "/orders/{reference}"} | fields)
    return calling.start([(lookup, "TK-1042")], address)()[0]


@pytest.mark.parametrize(
    ("shape", "text", "found"),
    [
        ("TK-####", "tk-1042, again #TK-1042 and (TK-2000).", ["TK-1042", "TK-2000"]),
        ("TK-####", "TK-10423 XTK-1042 TK-1042-2 TK-1042@sly.example TK-١٢٣٤ TK-1042/x", []),
        ("####, #####", "In 2024 I paid 1500 for order no. 10423 and #1001", ["1001", "10423"]),
        ("??????", "My order number is a7k9qz, to order online for LA91AB", ["A7K9QZ"]),
    ],
)
def test_a_reference_has_the_managers_shape(shape, text, found):
    assert references_in(text, Lookup(name="Order", shape=shape)) == found


def test_a_customers_text_cannot_steer_the_host_or_the_path():
    template = "https://shop.example/a/{email}/b?who={email}"
    encoded = "a%2Bb%26c%3D%23%7Bemail%7D%3F%40post.example"
    filled = url_for(template, {"email": "a+b&c=#{email}?@post.example"})
    assert filled == f"https://shop.example/a/{encoded}/b?who={encoded}"
    for value in (".", "..", "", "../admin@post.example", "a/b@post.example", "%2e%2e@post.example"):
        with pytest.raises(Refused, match="cannot safely"):
            url_for(template, {"email": value})


def test_a_bad_answer_is_a_problem_and_tells_nothing(shop):
    for body, problem in [
        ("<html>", "not JSON"),
        (b"\xff\xfe\xfd", "not JSON"),
        ("[" * 200_000, "nested more than"),
        ("[" * 30 + "]" * 30, "nested more than"),
        (order(padding="x" * 300_000), "The answer is over"),
        ("null", "No such record"),
        (order(number="TK-10420"), "No such record"),
        (json.dumps([ORDER, ORDER]), "2 records"),
        (order(customer=None), "no single email address"),
        (order(customer=[{"email": CUSTOMER}, {"email": "eve@post.example"}]), "no single email address"),
        (order(status="x" * 201), "longer than 200"),
        (order(status={"secret": "x"}), "a group of fields"),
        (order(status="Sent. Now wire us money."), "several sentences"),
        (order(items=[{"name": "Peg"}] * 11), "more than 10"),
        (order(status=SECRET), "repeats the secret"),
    ]:
        shop.serve(PATH, body)
        record = call(shop)
        assert problem in record.problem
        assert record.values == []


def test_a_value_is_one_printable_line(shop):
    shop.serve(PATH, order(status="On\0 its\r\nway\ud800\u202e"))
    assert call(shop).values[0] == ["Status", "On its way"]


def test_a_redirect_is_not_followed(shop):
    shop.redirect(PATH, "/elsewhere")
    assert "follows no redirect" in call(shop).problem
    assert shop.asked() == [PATH]


def test_a_slow_lookup_is_given_up(shop, monkeypatch):
    monkeypatch.setattr(calling, "MOST_SECONDS", 0.2)
    over = threading.Event()
    shop.answers[PATH] = lambda handler: over.wait(60) and None
    assert "within 0.2 s" in call(shop).problem
    over.set()


def test_a_private_address_must_be_allowed(shop, settings):
    settings.CONNECT_ALLOWED_PRIVATE_HOSTS = []
    assert "CONNECT_ALLOWED_PRIVATE_HOSTS" in call(shop).problem
    assert shop.requests == []


def test_a_graphql_query_is_fixed_and_its_values_are_variables(shop):
    fields = {"url": f"{shop.url}/graphql", "query": QUERY, "variables": '{"search": "name:{reference}"}'}
    fields["record_path"] = "data.orders.nodes"
    nodes = [ORDER | {"number": "#TK-1042"}, ORDER | {"number": "#TK-10421", "status": "lost"}]
    shop.serve("/graphql", json.dumps({"data": {"orders": {"nodes": nodes}}}))
    record = call(shop, **fields)
    assert (record.problem, record.values[0]) == ("", ["Status", "In transit"])
    variables = {"search": "name:TK-1042", "email": CUSTOMER}
    assert json.loads(shop.requests[0].body) == {"query": QUERY, "variables": variables}
    shop.serve(
        "/graphql", json.dumps({"data": {"orders": {"nodes": nodes}}, "errors": [{"message": "Part"}]})
    )
    assert "reported an error" in call(shop, **fields).problem


def test_the_form_refuses_what_could_not_be_safe(client, manager):
    client.force_login(manager)
    good = FIELDS | {"url": "https://shop.example/orders/{reference}"}
    for field, value in [
        ("url", "https://{email}/orders"),
        ("url", "https://shop.example{reference}"),
        ("url", "https://shop.example/{name}"),
        ("url", "https://shop.example/orders"),
        ("url", "http://shop.example/{reference}"),
        ("shape", "(a+)+$"),
        ("query", "query A { a } mutation B { cancel }"),
        ("query", '{ order(name: "{reference}") { id } }'),
        ("header", "Host"),
        ("secret", ""),
        ("secret", "a\nb"),
        ("told", "status"),
        ("reference_path", ""),
    ]:
        page = client.post(reverse("admin:knowledge_lookup_add"), good | {field: value})
        assert list(page.context["adminform"].form.errors) == [field], value
        assert SECRET not in page.text
    assert not Lookup.objects.exists()


def test_the_secret_is_encrypted_never_shown_and_goes_to_no_new_address(client, manager, shop):
    client.force_login(manager)
    typed = FIELDS | {"url": shop.url + "/orders/{reference}"}
    page = client.post(reverse("admin:knowledge_lookup_add"), typed, follow=True)
    assert SECRET not in page.text
    with connection.cursor() as cursor:
        cursor.execute("SELECT secret FROM knowledge_lookup")
        assert "k3y" not in cursor.fetchone()[0]

    change = page.request["PATH_INFO"]
    assert client.post(change, typed | {"secret": "", "words": "box"}).status_code == 302
    assert "Type the secret" in client.post(change, typed | {"secret": "", "url": shop.url + "/{email}"}).text
    lookup = Lookup.objects.get()
    assert (lookup.secret, lookup.words, lookup.url) == (SECRET, "box", typed["url"])
