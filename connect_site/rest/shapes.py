"""What the bodies of requests and answers are made from."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime
from typing import Annotated, Any, TypeVar
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import Http404
from ninja import Schema
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    field_validator,
)
from pydantic_core import core_schema

from connect_site.workspaces.models import Owned, User, Workspace

FIRST_YEAR, LAST_YEAR = 1970, 2199
LONGEST_WORDS = 10_000
UNSET: Any = None  # The default of a field that may be left out, and may not be null.

Row = TypeVar("Row", bound=Owned)

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class In(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    @field_validator("*", mode="before")
    @classmethod
    def _storable(cls, value: Any) -> Any:
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and _UNSTORABLE.search(text):
                raise ValueError("Text cannot hold NUL or half of a surrogate pair")
        return value

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_unset=True)

    def saved_on(self, row: Row) -> Row:
        """Changes the row and saves it, if its model allows that, as its page in the admin would."""
        given = self.given()
        for name, value in given.items():
            setattr(row, name, value)
        row.clean_fields([field.name for field in row._meta.fields if field.attname not in given])
        row.clean()
        row.validate_constraints()
        row.save(update_fields=None if row._state.adding else given)
        return row


class Out(Schema):
    """A record as the API shows it."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    @staticmethod
    def rows(workspace: Workspace) -> QuerySet[Any]:
        """The workspace's records, with all that showing them needs, in a fixed number of queries."""
        raise NotImplementedError

    @classmethod
    def load(cls, workspace: Workspace, pk: UUID) -> Any:
        if not (row := cls.rows(workspace).filter(pk=pk).first()):
            raise Http404
        return row


class Actor(Schema):
    """A person, or an API key."""

    id: UUID
    name: str
    is_key: bool

    @staticmethod
    def resolve_name(user: User) -> str:
        return str(user)


def one_of(values: Iterable[str]) -> GetPydanticSchema:
    """Lists the values in place. As named enums, the models' several `Status` and `Kind` would collide."""
    choices = [str(value) for value in values]
    return GetPydanticSchema(lambda *_: core_schema.literal_schema(choices))


def passing(validator: Callable[[Any], None]) -> AfterValidator:
    """One of Django's validators, for a field of a body."""

    def validated(value: Any) -> Any:
        try:
            validator(value)
        except ValidationError as error:
            raise ValueError(error.messages[0]) from None
        return value

    return AfterValidator(validated)


def named(rows: QuerySet[Any], pk: UUID, field: str) -> Any:
    """The record that a field of the body names."""
    if not (row := rows.filter(pk=pk).first()):
        raise ValidationError({field: "This workspace has no such record."})
    return row


def _in_our_years(when: date) -> date:
    if not FIRST_YEAR <= when.year <= LAST_YEAR:
        raise ValueError(f"Give a year from {FIRST_YEAR} to {LAST_YEAR}")
    return when.astimezone(UTC) if isinstance(when, datetime) else when  # Postgres takes no offset of 16 h.


Moment = Annotated[AwareDatetime, AfterValidator(_in_our_years)]
Day = Annotated[date, AfterValidator(_in_our_years)]
Words = Annotated[str, Field(min_length=1, max_length=LONGEST_WORDS)]
