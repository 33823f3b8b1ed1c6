"""A record's fields as evidence."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from connect_site.language.figures import amounts
from knowledge.models import Record

_MONEY = re.compile(r"\b(?:(?:sub)?total|price|amount|cost|balance|fee|charge|paid|refund|owe|tax|vat)", re.I)


@dataclass(frozen=True)
class Detail:
    record: Record
    label: str
    value: str

    @property
    def about(self) -> str:
        """Such as "order HM-1042"."""
        return f"{self.record.name.lower()} {self.record.reference}".strip()

    @property
    def opening(self) -> str:
        return f"Here are the details of your {self.about}:"

    @property
    def line(self) -> str:
        return f"{self.label}: {self.value}"

    @property
    def sentence(self) -> str:
        return f"The {self.label.lower()} of your {self.about} is {self.value.rstrip('.')}."

    @property
    def wordings(self) -> tuple[str, ...]:
        return self.sentence, self.line, f"Your {self.label.lower()} is {self.value.rstrip('.')}."

    def is_stated_in(self, text: str) -> bool:
        is_distinct = self.value not in ("Yes", "No")
        return is_distinct and bool(re.search(rf"(?<!\w){re.escape(self.value)}(?!\w)", text, re.I))

    @property
    def is_amount(self) -> bool:
        """Shops often give a total with no currency."""
        bare = _MONEY.search(self.label) and re.fullmatch(r"-?\d[\d.,]*", self.value)
        return bool(bare or amounts(self.value))


def details_of(records: Iterable[Record]) -> tuple[Detail, ...]:
    return tuple(Detail(one, *pair) for one in records if not one.problem for pair in one.values)
