"""A lookup's request. The manager wrote all of it but two values, which can change nothing round them."""

import json
import re
from urllib.parse import quote

from connect_site.errors import Refused
from connect_site.web.client import checked
from knowledge.models import Lookup

PLACEHOLDER = re.compile(r"\{(reference|email)\}")
_ORIGIN = re.compile(r"https?://[^/?#{}\\\s]+(?=[/?]|$)", re.I)
# Some servers decode a path before they resolve it, so encoding these is not enough.
_STEERS = re.compile(r"[/\\%;]|\.\.|\A\.?\Z")
_NOT_CODE = re.compile(r'"""(?:\\"""|.)*?"""|"(?:\\.|[^"\\\n])*+"|#[^\n\r]*+', re.S)


def url_for(template: str, values: dict[str, str]) -> str:
    check_url(template)
    for name in PLACEHOLDER.findall(template.partition("?")[0]):
        if _STEERS.search(values[name]):
            raise Refused(f"“{values[name]}” cannot safely be put in a web address.")
    return PLACEHOLDER.sub(lambda found: quote(values[found[1]], safe=""), template)


def body_for(lookup: Lookup, values: dict[str, str]) -> bytes:
    check_query(lookup.query)
    variables: dict[str, object] = {name: values[name] for name in _declared(lookup.query)}
    for name, value in variables_in(lookup.variables).items():
        filled = PLACEHOLDER.sub(lambda found: values[found[1]], value) if isinstance(value, str) else value
        variables[name] = filled
    return json.dumps({"query": lookup.query, "variables": variables}).encode()


def values_used(url: str, query: str, variables: str) -> set[str]:
    return {*PLACEHOLDER.findall(f"{url} {variables if query else ''}"), *_declared(query)}


def check_url(template: str) -> None:
    if not _ORIGIN.match(template):
        raise Refused(
            "Start with https:// and the server's name. {reference} and {email} go in the path or the query."
        )
    filled = PLACEHOLDER.sub("x", template)
    if re.search(r"[{}#\s\\]|%(?![0-9A-Fa-f]{2})", filled):
        raise Refused("Use only {reference} and {email} in braces, and no space, backslash, # or stray %.")
    checked(filled)


def check_query(query: str) -> None:
    code = _NOT_CODE.sub(" ", query)
    depth, outermost = 0, []
    for token in re.findall(r"[{}()]|\w+", code):
        outermost += [] if depth else [token]
        depth += (token in ("{", "(")) - (token in ("}", ")"))
    if {"mutation", "subscription"} & set(outermost):
        raise Refused("A lookup only reads, so it takes no mutation or subscription.")
    if depth or "{" not in outermost or outermost[0] not in ("query", "{", "fragment"):
        raise Refused("That is not a GraphQL query. Start with “query”, and close every bracket.")
    if any(PLACEHOLDER.search(text) for text in _NOT_CODE.findall(query) if text.startswith('"')):
        raise Refused("The query is sent as it stands. Declare $reference or $email, or use Variables.")


def variables_in(written: str) -> dict[str, object]:
    try:
        variables = json.loads(written or "{}")
    except (ValueError, RecursionError):
        variables = None
    if not isinstance(variables, dict) or any(isinstance(one, dict | list) for one in variables.values()):
        raise Refused('Give a JSON object of texts and numbers, such as {"search": "name:{reference}"}.')
    return variables


def _declared(query: str) -> list[str]:
    return re.findall(r"\$(reference|email)\b", _NOT_CODE.sub(" ", query))
