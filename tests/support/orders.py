"""A shop's order service on loopback, a lookup that asks it, and mail that proves its sender."""

import json

from knowledge.models import Lookup
from tests.support.mailroom import CUSTOMER

SERVER = "mx.tern.example"
PASSED = f"{SERVER}; spf=pass; dmarc=pass header.from=post.example"
SECRET = "Bearer k3y-of-the-shop"
WHERE = "Where is my order TK-1042?"
PATH = "/orders/TK-1042"
ORDER = {
    "number": "TK-1042",
    "customer": {"email": CUSTOMER.title()},
    "status": "IN_TRANSIT",
    "items": [{"name": "Skerry kayak"}, {"name": "Paddle"}],
    "shipping": {"carrier": "Fellside Parcels", "code": "FP778812", "expected": "2099-03-04"},
    "total": 84.5,
    "margin": "unlisted",
}
FIELDS = {
    "name": "Order",
    "on": True,
    "words": "parcel, package, delivery",
    "shape": "TK-####",
    "header": "Authorization",
    "secret": SECRET,
    "address_path": "customer.email",
    "reference_path": "number",
    "told": "status: Status\nitems.name: Items\nshipping.carrier: Carrier\nshipping.code: Tracking number\n"
    "shipping.expected: Expected delivery\ntotal: Total",
}


def order(**changes):
    return json.dumps(ORDER | changes)


def add_lookup(workspace, shop, **fields):
    usual = FIELDS | {"url": shop.url + "/orders/{reference}"}
    return Lookup.objects.create(workspace=workspace, **usual | fields)
