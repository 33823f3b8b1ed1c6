"""The one client for addresses that users supply."""

import socket
import ssl
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import httpx2

from connect_site.errors import Refused
from connect_site.web import guard
from connect_site.web.transports import GuardedTransport

AGENT = "ConnectMail"
LONGEST_URL = 2000
MOST_REDIRECTS = 8
MOST_SECONDS = 30
MEGABYTE = 1024 * 1024
_PORTS = {"http": 80, "https": 443}


class Unreachable(Refused):
    """No whole answer came. Another try may get one."""


@dataclass(frozen=True)
class Response:
    url: str  # After redirects.
    status: int
    headers: httpx2.Headers
    content: bytes
    charset: str = ""
    location: str = ""  # Where a redirect that was not followed leads.

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()


def fetch(
    url: str,
    *,
    method: str = "GET",
    headers: Mapping[str, str] | None = None,
    content: bytes | None = None,
    largest: int = MEGABYTE,
    seconds: float = MOST_SECONDS,
    with_body: bool = True,
    follow: Callable[[str], bool] = lambda url: True,
) -> Response:
    """Any status is an answer. `headers` may be secret, so they go to the first origin alone.

    Only a GET is redirected. `largest` counts unpacked bytes, and `seconds` covers all redirects.
    """
    target = first = checked(url)
    transport = GuardedTransport(seconds)
    with httpx2.Client(transport=transport, timeout=seconds, headers={"User-Agent": AGENT}) as client:
        for _ in range(MOST_REDIRECTS + 1):
            if target.origin != first.origin:
                headers = None
            try:
                with client.stream(method, target, headers=headers, content=content) as answer:
                    location = str(answer.next_request.url) if answer.next_request else ""
                    if not (location and method == "GET" and follow(location)):
                        body = _body(answer, largest) if with_body else b""
                        charset = answer.charset_encoding or ""
                        return Response(
                            str(target), answer.status_code, answer.headers, body, charset, location
                        )
            except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
                raise Unreachable(_cause(error, target.host, seconds)) from error
            target = checked(location)
    raise Refused(f"The address redirects more than {MOST_REDIRECTS} times. Check it in a browser.")


def checked(url: str) -> httpx2.URL:
    """Refuses an address that could never be fetched, without asking the network."""
    try:
        parsed = httpx2.URL(url)
        is_web = parsed.scheme in _PORTS and parsed.host and 0 < (parsed.port or 1) < 2**16
    except (httpx2.InvalidURL, UnicodeError):
        is_web = False
    if not is_web or b"%" in parsed.raw_host:
        raise Refused("That is not a web address. Give one such as https://example.com/help.")
    if len(str(parsed)) > LONGEST_URL:
        raise Refused(f"An address holds at most {LONGEST_URL:,} characters.")
    if parsed.userinfo:
        raise Refused("Give the address without a user name or a password in it.")
    guard.check_as_written(parsed.host, parsed.port or _PORTS[parsed.scheme])
    return parsed


def _body(answer: httpx2.Response, largest: int) -> bytes:
    size = f"{largest // MEGABYTE} MB" if largest >= MEGABYTE else f"{largest:,} bytes"
    too_large = Refused(f"The answer is over {size}, which is the most that Connect takes.")
    declared = answer.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > largest:
        raise too_large
    body = bytearray()
    for chunk in answer.iter_bytes():
        body += chunk
        if len(body) > largest:
            raise too_large
    return bytes(body)


def _cause(error: BaseException, host: str, seconds: float) -> str:
    if isinstance(error, httpx2.TimeoutException):
        return f"{host} did not answer within {seconds:g} s."
    root: BaseException | None = error
    while root := root and (root.__cause__ or root.__context__):
        if isinstance(root, socket.gaierror):
            return f"{host} was not found. Check the address."
        if isinstance(root, ssl.SSLCertVerificationError):
            return f"The certificate of {host} is not valid."
    if isinstance(error, httpx2.ConnectError):
        return f"{host} could not be reached."
    return f"The answer from {host} was cut short or garbled."
