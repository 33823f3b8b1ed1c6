from dataclasses import dataclass

from django.db.models import TextChoices


class Shape(TextChoices):
    PROSE = "prose"
    ROW = "row", "Table row"
    LIST = "list", "List or steps"
    PAIR = "pair", "Question and answer"  # The first line is the question.


@dataclass(frozen=True)
class Statement:
    """A Fact before it is stored."""

    text: str
    start: int
    end: int
    shape: Shape = Shape.PROSE
    heading: str = ""
    passage: int = 0  # Shared by the statements of one paragraph, item or table row.
