"""schemathesis on every route, with real ids. FUZZ_EXAMPLES=200 makes it a long run, with new draws."""

import json
import os

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, connection
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import CHECKS, load_all_checks

from connect_site.api import api as root
from mail.models import WebForm
from mail.webforms import keys as form_keys
from tests.support.calling import ROOT, stocked
from tests.support.mailroom import eml
from tests.test_every_url import undone_afterwards

LONG_RUN = int(os.environ.get("FUZZ_EXAMPLES", 0))
BREACHES = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)
# What no draw would hit upon.
GOOD = {"revision": 1, **dict.fromkeys(["sender", "address", "email"], "bo@post.example")}


def with_real_ids(schema, ids):
    """The same schema, with requests that name our records."""
    known = {name: value for name, value in (ids | GOOD).items() if name in GOOD or "_id" in name}

    def narrow(fields):
        for name in fields.keys() & known.keys():
            one = {"enum": [known[name]]}
            fields[name] = {"type": "array", "items": one, "maxItems": 2} if name.endswith("_ids") else one

    for name, shape in schema["components"]["schemas"].items():
        if not name.endswith("Out"):
            narrow(shape["properties"])
    for path, methods in schema["paths"].items():
        for details in methods.values():
            for one in details["parameters"]:
                if one["in"] == "path":
                    one["schema"] = {"type": "string", "enum": [ids[path.split("/")[3]]]}
            if upload := details.get("requestBody", {}).get("content", {}).get("multipart/form-data"):
                narrow(upload["schema"]["properties"])
    return schema


@pytest.fixture
def application():
    """Without closing the connection that the test's transaction is on."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def test_no_request_gives_a_5xx_or_breaches_the_schema(workspace, api, application):
    ids = stocked(workspace, "finch")
    schema = schemathesis.openapi.from_dict(
        with_real_ids(json.loads(json.dumps(root.get_openapi_schema())), ids)
    )
    schema.app = application
    secrets = {f"{ROOT}/forms/{{form}}/messages": form_keys.replace(WebForm.objects.get())}
    load_all_checks()
    checks, reached = CHECKS.get_by_names(BREACHES), set()
    operations = [result.ok() for result in schema.get_all_operations()]

    for operation in operations:
        modes = [GenerationMode.POSITIVE, GenerationMode.NEGATIVE]
        for mode in modes if LONG_RUN or operation.body else modes[:1]:

            @settings(
                max_examples=LONG_RUN or 4,
                derandomize=not LONG_RUN,
                database=None,
                deadline=None,
                phases=[Phase.generate],
                suppress_health_check=list(HealthCheck),
            )
            @given(operation.as_strategy(generation_mode=mode))
            def fuzz(case):
                if isinstance(case.body, dict) and case.body.get("file") == b"":
                    case.body["file"] = eml("Hello?")
                key = secrets.get(case.operation.path, api.secret)
                with undone_afterwards():
                    response = case.call(headers={"Authorization": f"Bearer {key}"})
                    connection.check_constraints()  # As a commit would.
                case.validate_response(response, checks=checks)
                if response.status_code not in (401, 403, 404):
                    reached.add(case.operation.label)

            fuzz()
    assert reached == {operation.label for operation in operations}
