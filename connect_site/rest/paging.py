"""Lists, newest first. A cursor is the place of a row, so rows that come or go move no other."""

import struct
from base64 import urlsafe_b64decode, urlsafe_b64encode
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from ninja import Schema
from pydantic import Field, create_model

from connect_site.rest.shapes import UNSET, In, Moment, Out

USUAL_PAGE, LARGEST_PAGE = 50, 200

_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
_PLACE = struct.Struct(">Q16s")


class Paging(In):
    limit: int = Field(USUAL_PAGE, ge=1, le=LARGEST_PAGE)
    cursor: str = Field(UNSET, description="The `next_cursor` of the page before.")
    created_after: Moment = UNSET

    def page(self, rows: QuerySet[Any], *same: str, **lookups: str) -> dict[str, Any]:
        """`same` are the filters that a column of their name must equal. Others name the ORM's lookup."""
        given = self.given()
        lookups |= {name: name for name in same} | {"created_after": "created_at__gt"}
        for name, lookup in lookups.items():
            if name in given:
                rows = rows.filter(**{lookup: given[name]})
        if self.cursor:
            at, pk = _place_of(self.cursor)
            rows = rows.filter(created_at__lte=at).exclude(created_at=at, pk__gte=pk)
        found = list(rows.order_by("-created_at", "-pk")[: self.limit + 1])
        items = found[: self.limit]
        return {"items": items, "next_cursor": _cursor_at(items[-1]) if found[self.limit :] else None}


@cache
def page_of(shape: type[Out]) -> type[Schema]:
    fields: dict[str, Any] = {"items": (list[shape], ...), "next_cursor": (str | None, ...)}  # type: ignore[valid-type]
    return create_model(f"{shape.__name__.removesuffix('Out')}Page", __base__=Schema, **fields)


def _cursor_at(row: Any) -> str:
    return urlsafe_b64encode(_PLACE.pack((row.created_at - _EPOCH) // _TICK, row.pk.bytes)).decode()


def _place_of(cursor: str) -> tuple[datetime, UUID]:
    try:
        ticks, pk = _PLACE.unpack(urlsafe_b64decode(cursor))
        return _EPOCH + ticks * _TICK, UUID(bytes=pk)
    except (ValueError, OverflowError, struct.error):
        raise ValidationError({"cursor": "Give the next_cursor of the page before, unchanged."}) from None
