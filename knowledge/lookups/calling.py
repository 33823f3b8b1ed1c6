"""Makes the calls, side by side. No SQL runs here: a side thread would have a connection of its own."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from connect_site.errors import Refused
from connect_site.web.client import fetch
from knowledge.lookups import answers, requests
from knowledge.models import Lookup, Record

logger = logging.getLogger(__name__)

MOST_SECONDS = 5.0
GRACE_SECONDS = 1.0  # The client's own deadline does not cover finding the server's number.
LARGEST_ANSWER = 256 * 1024
SHORTEST_SECRET = 8  # Characters. A shorter word of the header, such as "Bearer", is no secret.


def start(wanted: Sequence[tuple[Lookup, str]], address: str) -> Callable[[], list[Record]]:
    """Begins a call for each lookup and reference. What it returns waits for their unsaved records."""
    deadline = time.monotonic() + MOST_SECONDS + GRACE_SECONDS
    pool = ThreadPoolExecutor(len(wanted) or 1, "lookup")
    calls = [(*one, pool.submit(_call, *one, address)) for one in wanted]
    pool.shutdown(wait=False)
    return lambda: [_result(*call, deadline) for call in calls]


def blank(lookup: Lookup, reference: str = "", problem: str = "") -> Record:
    return Record(
        workspace_id=lookup.workspace_id,
        lookup=lookup,
        name=lookup.name,
        reference=reference,
        prices_may_be_quoted=lookup.prices_may_be_quoted,
        problem=problem,
    )


def _result(lookup: Lookup, reference: str, call: Future[Record], deadline: float) -> Record:
    try:
        return call.result(max(deadline - time.monotonic(), 0))
    except Refused as refusal:
        problem = str(refusal).rstrip(".")
    except TimeoutError:
        problem = f"No answer came within {MOST_SECONDS:g} s"
    except Exception as error:
        logger.error("Lookup %s raised %s", lookup.pk, type(error).__name__)  # Its words may hold the secret.
        problem = f"Connect hit an error ({type(error).__name__})"
    return blank(lookup, reference, problem)


def _call(lookup: Lookup, reference: str, address: str) -> Record:
    found = answers.record_in(_answer(lookup, {"reference": reference, "email": address}), lookup, reference)
    record = blank(lookup, reference)
    record.address, record.values = answers.address_in(found, lookup), answers.values_in(found, lookup)
    shown = " ".join([record.address, *(value for _, value in record.values)]).lower()
    if any(word in shown for word in lookup.secret.lower().split() if len(word) >= SHORTEST_SECRET):
        raise Refused("The answer repeats the secret.")
    if record.address != address:
        record.is_anothers, record.problem = True, "It is not the sender's: it has another email address"
    return record


def _answer(lookup: Lookup, values: dict[str, str]) -> bytes:
    headers = {"Accept": "application/json"}
    headers |= {lookup.header: lookup.secret} if lookup.header else {}
    headers |= {"Content-Type": "application/json"} if lookup.query else {}
    response = fetch(
        requests.url_for(lookup.url, values),
        method="POST" if lookup.query else "GET",
        headers=headers,
        content=requests.body_for(lookup, values) if lookup.query else None,
        largest=LARGEST_ANSWER,
        seconds=MOST_SECONDS,
        follow=lambda url: False,
    )
    if response.location:
        raise Refused("The server redirects, and a lookup follows no redirect.")
    if response.status != 200:
        refused = "The server did not accept the secret"
        known = {401: refused, 403: refused, 404: "No such record was found"}
        raise Refused(
            f"{known.get(response.status, 'The server answered with an error')} ({response.status})."
        )
    return response.content
