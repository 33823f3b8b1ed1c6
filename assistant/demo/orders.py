"""The demo's order service, on loopback, and the lookup that asks it."""

import json
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from django.conf import settings
from django.utils import timezone

from connect_site import home
from connect_site.workspaces.models import Workspace
from knowledge.models import Lookup
from mail.loopback import HOST

PORT = "CONNECT_DEMO_ORDERS_PORT"
NAME = "Order"
HEADER = "X-Api-Key"
# Each order's address, status, items and total, and in how many days it is expected.
ORDERS = {
    "HM-1042": ("robin@post.example", "dispatched", ["Heron 4 tent"], "£389.00", 2),
    "HM-2291": ("jonas@post.example", "being_packed", ["Curlew 1 tent"], "£149.00", 4),
    "HM-3107": ("hattie@post.example", "dispatched", ["Plover 2 tent", "Footprint"], "£264.00", 1),
}
TOLD = "status: Status\nitems.name: Items\ncarrier: Carrier\nexpected: Expected delivery\ntotal: Total"


def reserve_port() -> None:
    """Chooses the service's port, and lets the processes that start next reach that one private address."""
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    allowed = [*settings.CONNECT_ALLOWED_PRIVATE_HOSTS, f"{HOST}:{port}"]
    os.environ.update({PORT: str(port), "CONNECT_ALLOWED_PRIVATE_HOSTS": ",".join(allowed)})


def add_lookup(workspace: Workspace) -> None:
    Lookup.objects.create(
        workspace=workspace,
        name=NAME,
        on=True,
        words="parcel, package, delivery",
        shape="HM-####",
        url=_url(1),  # Until the service opens.
        header=HEADER,
        secret=_key(),
        address_path="email",
        reference_path="number",
        told=TOLD,
    )


@contextmanager
def open_for(workspace: Workspace) -> Iterator[None]:
    with ThreadingHTTPServer((HOST, int(os.environ.get(PORT, 0))), _Handler) as server:
        ours = Lookup.within(workspace).filter(name=NAME, url__startswith=f"http://{HOST}:")
        ours.update(url=_url(server.server_port))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        number = self.path.removeprefix("/orders/")
        status = 401 if self.headers[HEADER] != _key() else 200 if number in ORDERS else 404
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(_order(number) if status == 200 else {}).encode())

    def log_message(self, *args: Any) -> None:
        pass


def _order(number: str) -> dict[str, Any]:
    address, status, items, total, days = ORDERS[number]
    return {
        "number": number,
        "email": address,
        "status": status,
        "items": [{"name": name} for name in items],
        "carrier": "Fellside Parcels",
        "expected": str(timezone.localdate() + timedelta(days=days)),
        "total": total,
        "warehouse_note": "Not listed in the lookup, so nobody is told this.",
    }


def _url(port: int) -> str:
    return f"http://{HOST}:{port}/orders/{{reference}}"


def _key() -> str:
    return home.secret("demo-orders-key")
