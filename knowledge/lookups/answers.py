"""Reads the listed fields, and nothing else, out of a lookup's answer."""

import json
import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from connect_site.errors import Refused
from connect_site.language.sentences import split_sentences
from knowledge.models import Lookup

DEEPEST = 20
MOST_FIELDS = 12
MOST_ITEMS = 10
LONGEST_VALUE = 200
_PATH = re.compile(r"[\w$@-]+(?:\.[\w$@-]+)*")
_LABEL = re.compile(r"[^\W\d_][\w '’-]{0,39}")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d\S*)?")


def record_in(content: bytes, lookup: Lookup, reference: str) -> dict[str, Any]:
    """The one record that was asked for. A search may also give near matches."""
    answer = _parsed(content)
    if lookup.query and isinstance(answer, dict) and answer.get("errors"):
        raise Refused("The server reported an error in the GraphQL query.")
    records = [one for one in _at(answer, lookup.record_path) if isinstance(one, dict)]
    if reference:
        records = [one for one in records if _is_called(one, lookup.reference_path, reference)]
    if not records:
        raise Refused("No such record was found.")
    if len(records) > 1:
        raise Refused(f"{len(records):,} records were found, and Connect cannot tell which is meant.")
    return records[0]


def address_in(record: dict[str, Any], lookup: Lookup) -> str:
    found = {_text(one, "The address") for one in _at(record, lookup.address_path)}
    if len(found) != 1 or "@" not in (address := found.pop()):
        raise Refused(f"The record has no single email address at “{lookup.address_path}”.")
    return address.lower()


def values_in(record: dict[str, Any], lookup: Lookup) -> list[list[str]]:
    values = []
    for path, label in fields(lookup.told):
        items = _at(record, path)
        if len(items) > MOST_ITEMS:
            raise Refused(f"“{label}” has more than {MOST_ITEMS} values.")
        if value := ", ".join(filter(None, (_worded(_text(one, f"“{label}”"), label) for one in items))):
            if len(split_sentences(value)) > 1:
                raise Refused(f"“{label}” holds several sentences, and only a short value is told.")
            values.append([label, value])
    if not values:
        raise Refused("The record has none of the fields that may be told.")
    return values


def fields(written: str) -> list[tuple[str, str]]:
    """Each path with its label."""
    found = []
    for line in filter(str.strip, written.splitlines()):
        path, _, label = map(str.strip, line.partition(":"))
        if not (_PATH.fullmatch(path) and _LABEL.fullmatch(label)):
            raise Refused(f"Write “{line[:60]}” as a field, a colon and a short label: “status: Status”.")
        found.append((path, label))
    if len(found) > MOST_FIELDS or len({label.lower() for _, label in found}) < len(found):
        raise Refused(f"List at most {MOST_FIELDS} fields, each with a label of its own.")
    return found


def check_path(path: str) -> None:
    if not _PATH.fullmatch(path):
        raise Refused("Give the names that lead to it with dots between them, such as customer.email.")


def _parsed(content: bytes) -> Any:
    too_deep = Refused(f"The answer is nested more than {DEEPEST} deep.")
    try:
        answer = json.loads(content, parse_int=str, parse_float=str, parse_constant=int)  # 84.50 stays so.
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise Refused("The answer is not JSON.") from None
    level = [answer]
    for _ in range(DEEPEST + 1):
        nested = (
            one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list)
        )
        level = [child for children in nested for child in children]
    if level:
        raise too_deep
    return answer


def _at(value: Any, path: str) -> list[Any]:
    """All that a path leads to. It goes through each item of a list."""
    if isinstance(value, list):
        return [found for item in value for found in _at(item, path)]
    if not path:
        return [] if value is None else [value]
    name, _, rest = path.partition(".")
    return _at(value.get(name), rest) if isinstance(value, dict) else []


def _is_called(record: dict[str, Any], path: str, reference: str) -> bool:
    return [str(one).lstrip("#").upper() for one in _at(record, path)] == [reference.upper()]


def _text(value: Any, what: str) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if not isinstance(value, str):
        raise Refused(f"{what} is a group of fields, and not one value.")
    if len(value) > LONGEST_VALUE:
        raise Refused(f"{what} is longer than {LONGEST_VALUE} characters.")
    return "".join(filter(str.isprintable, " ".join(value.split())))


def _worded(value: str, label: str) -> str:
    """A date or a status as a person would write it."""
    if _MOMENT.fullmatch(value):
        with suppress(ValueError):
            moment = datetime.fromisoformat(value)
            time = f" at {moment:%H:%M %Z}".rstrip() if ":" in value else ""
            return f"{moment.day} {moment:%B %Y}{time}"
    is_code = re.fullmatch(r"[A-Z_]+|[a-z_]+", value) and "status" in label.lower()
    return value.replace("_", " ").strip().capitalize() if is_code else value
