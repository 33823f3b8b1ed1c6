"""Django system checks that name a bad setting and its fix. An error stops a start; a warning does not."""

import os
import re
from collections.abc import Iterator
from difflib import get_close_matches
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks

TAG = "connect"
VARIABLES = (
    "CONNECT_ALLOWED_HOSTS",
    "CONNECT_ALLOWED_PRIVATE_HOSTS",
    "CONNECT_CACHE",
    "CONNECT_HOME",
    "CONNECT_HOST",
    "CONNECT_LLM_KEY",
    "CONNECT_LLM_MODEL",
    "CONNECT_LLM_TIMEOUT",
    "CONNECT_LLM_URL",
    "CONNECT_LOG_FORMAT",
    "CONNECT_MAIL_PROVIDERS",
    "CONNECT_METRICS_TOKEN",
    "CONNECT_MODELS",
    "CONNECT_PORT",
    "CONNECT_SEARCH_MODEL",
    "CONNECT_SECRET",
    "CONNECT_SECRET_FILE",
    "CONNECT_TRUSTED_PROXIES",
    "CONNECT_URL",
    "CONNECT_WORKERS",
)
PATTERNED = re.compile(r"CONNECT_OAUTH_\w+_(CLIENT_ID|CLIENT_SECRET|TENANT)|CONNECT_DEMO_ORDERS_PORT")
HOST = r"(?:[\w-]+(?:\.[\w-]+)*|\[[0-9a-f:.]+\])"
SHORTEST_TOKEN = 16
FEWEST_LETTERS = 12  # Different ones in a key. A random key has about 32.

Faults = Iterator[checks.CheckMessage]


def check_settings(**_: Any) -> list[checks.CheckMessage]:
    of_the_network = (_exposure, _hosts, _private_hosts, _proxies)
    rules = (_spelling, _secret, _chat_model, *of_the_network, _models, _metrics, _logs)
    return [fault for rule in rules for fault in rule()]


def _spelling() -> Faults:
    # Only a warning, since Kubernetes and others set variables with the name of a service in front.
    known = [name.removeprefix("CONNECT_") for name in (*VARIABLES, "DATABASE_URL")]
    for name in sorted(os.environ):
        if name.startswith("CONNECT_") and name not in VARIABLES and not PATTERNED.fullmatch(name):
            hint = "Remove it, or see the settings in docs/running.md."
            if name.startswith("CONNECT_OAUTH_"):
                hint = "After the provider's name comes _CLIENT_ID, _CLIENT_SECRET or _TENANT."
            elif close := get_close_matches(name.removeprefix("CONNECT_").upper(), known, n=1):
                hint = f"Did you mean {'' if close[0] == 'DATABASE_URL' else 'CONNECT_'}{close[0]}?"
            yield checks.Warning(f"{name} is not a setting, so it has no effect.", hint, id="connect.W001")


def _secret() -> Faults:
    if min(len(set(key)) for key in (settings.SECRET_KEY, settings.CONNECT_ENCRYPTION_KEY)) < FEWEST_LETTERS:
        yield checks.Warning(
            "The secret was not made at random, so it could be guessed.",
            "Use one that `connect-mail secret` prints in a new home.",
            id="connect.W006",
        )


def _chat_model() -> Faults:
    url, key = settings.CONNECT_LLM_URL, settings.CONNECT_LLM_KEY
    if (url or key) and not settings.CONNECT_LLM_MODEL:
        yield checks.Warning(
            f"CONNECT_LLM_{'URL' if url else 'KEY'} is set but no model is named, so it is not used.",
            "Set CONNECT_LLM_MODEL.",
            id="connect.W002",
        )
    if settings.CONNECT_LLM_MODEL and not (url or key):
        yield checks.Error(
            "CONNECT_LLM_MODEL is set with no address, so customers' mail would go to OpenAI, with no key.",
            "Set CONNECT_LLM_URL to your model's endpoint, or CONNECT_LLM_KEY if you do mean OpenAI.",
            id="connect.E007",
        )
    if url and not _is_endpoint(url):  # It may hold a password, so it is not quoted.
        yield checks.Error(
            "CONNECT_LLM_URL is not the address of an endpoint.",
            "Write it like http://localhost:11434/v1, with no /chat/completions at its end.",
            id="connect.E001",
        )
    if not re.fullmatch(r"[!-~]*", key):
        yield checks.Error(
            "CONNECT_LLM_KEY holds a space, a line break or a letter that no header can carry.",
            "Copy the key again.",
            id="connect.E002",
        )


def _exposure() -> Faults:
    url = urlsplit(settings.CONNECT_URL)
    if url.scheme != "https" and not (_is_loopback(settings.CONNECT_HOST) and _is_loopback(url.hostname)):
        yield checks.Warning(
            "Other machines can reach Connect without TLS, so passwords and mail would travel in the clear.",
            "Put a TLS proxy in front and set CONNECT_URL to its https address, or unset CONNECT_HOST.",
            id="connect.W003",
        )


def _hosts() -> Faults:
    for entry in settings.ALLOWED_HOSTS:
        if not re.fullmatch(rf"\*|\.?{HOST}\.?", entry):
            yield checks.Error(
                f"CONNECT_ALLOWED_HOSTS holds {entry!r}, which no request can match.",
                "Give names alone, with no scheme or port: help.example.com, or .example.com for many.",
                id="connect.E003",
            )


def _private_hosts() -> Faults:
    for entry in settings.CONNECT_ALLOWED_PRIVATE_HOSTS:
        is_name = re.fullmatch(rf"{HOST}(:\d{{1,5}})?", entry) and not re.fullmatch(r"[\d.]+", entry)
        if not is_name and not _network(entry, strict=False):
            yield checks.Error(
                f"CONNECT_ALLOWED_PRIVATE_HOSTS holds {entry!r}, which is no name, address or network.",
                "Write it like localhost:11434,wiki.internal,10.1.0.0/16.",
                id="connect.E004",
            )


def _proxies() -> Faults:
    for entry in settings.CONNECT_TRUSTED_PROXIES:
        network = _network(entry, strict=True)  # uvicorn would pass over 10.0.0.1/8 in silence.
        if not network or not network.prefixlen:
            why = (
                "lets anybody forge their address" if network or entry == "*" else "is no address or network"
            )
            yield checks.Error(
                f"CONNECT_TRUSTED_PROXIES holds {entry!r}, which {why}.",
                "Give your proxies' own addresses or networks, like 10.0.0.5,10.1.0.0/16.",
                id="connect.E005",
            )


def _models() -> Faults:
    if (folder := os.environ.get("CONNECT_MODELS")) and not Path(folder).expanduser().is_dir():
        yield checks.Warning(
            f"CONNECT_MODELS names {folder}, which is not a folder.",
            "Correct it, or unset it to let Connect download the models.",
            id="connect.W004",
        )


def _metrics() -> Faults:
    if not re.fullmatch(rf"([!-~]{{{SHORTEST_TOKEN},}})?", settings.CONNECT_METRICS_TOKEN):
        yield checks.Error(
            f"CONNECT_METRICS_TOKEN must be {SHORTEST_TOKEN} or more ASCII characters, with no spaces.",
            "Make one with `openssl rand -hex 24`.",
            id="connect.E006",
        )


def _logs() -> Faults:
    if settings.CONNECT_LOG_FORMAT == "debug":
        yield checks.Warning(
            "CONNECT_LOG_FORMAT is debug, so the log may quote mail and secrets.",
            "Unset it once you have found the fault.",
            id="connect.W005",
        )


def _is_endpoint(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and not re.search(r"\s|/chat/completions/?$", url)


def _is_loopback(host: str | None) -> bool:
    network = _network(host or "", strict=True)
    return network.is_loopback if network else f".{host}".endswith(".localhost")


def _network(entry: str, *, strict: bool) -> IPv4Network | IPv6Network | None:
    try:
        return ip_network(entry, strict=strict)
    except ValueError:
        return None
