from typing import Any

import numpy as np
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVector, SearchVectorField
from django.db import models
from django.db.models.functions import Cast
from django.urls import reverse
from pgvector.django import BitField, VectorField

from connect_site.ai.encoders import DIMENSIONS
from connect_site.workspaces.models import Owned, User
from knowledge.derivation.statement import Shape
from knowledge.models.sources import Source


def statement_of(heading: str, text: str) -> str:
    """A Fact as the encoders and tracing read it."""
    return f"{heading}\n{text}".strip()


class EmbeddingField(VectorField):
    def get_prep_value(self, value: Any) -> str | None:
        """Nine digits keep a float32 whole. pgvector writes 17, one number at a time, which is slow."""
        if not isinstance(value, np.ndarray):
            return super().get_prep_value(value)
        return f"[{','.join(['%.9g'] * len(value))}]" % tuple(value.tolist())

    def deconstruct(self) -> Any:
        name, _, args, kwargs = super().deconstruct()
        return name, "pgvector.django.vector.VectorField", args, kwargs


class Fact(Owned):
    source = models.ForeignKey(Source, models.CASCADE, related_name="facts")
    heading = models.TextField(blank=True)  # What the text is about: the headings above it.
    text = models.TextField()
    derived_text = models.TextField(blank=True)  # Before any correction; empty when staff added the Fact.
    start = models.PositiveIntegerField(default=0)  # Its place in the Source's text.
    end = models.PositiveIntegerField(default=0)
    shape = models.CharField(max_length=8, choices=Shape, default=Shape.PROSE, editable=False)
    passage = models.PositiveIntegerField(default=0, editable=False)  # Its paragraph or row; 0 for none.
    version = models.PositiveIntegerField(default=1)
    retired = models.BooleanField(default=False)
    vanished = models.BooleanField(default=False, editable=False)  # Retired by a re-import, not by staff.
    wordings = ArrayField(models.BigIntegerField(), default=list, editable=False)  # See `disagreement`.
    embedding = EmbeddingField()
    embedding_model = models.CharField(max_length=200)
    sketch = models.GeneratedField(  # The sign of each number in the embedding: a 32nd of its size.
        expression=Cast(models.Func("embedding", function="binary_quantize"), BitField(length=DIMENSIONS)),
        output_field=BitField(length=DIMENSIONS),
        db_persist=True,
    )
    words = models.GeneratedField(
        expression=SearchVector("heading", "text", config="english"),
        output_field=SearchVectorField(),
        db_persist=True,
    )

    class Meta:
        indexes = [
            GinIndex(fields=["words"]),
            # Every lookup would read the whole list of pending entries, and an import makes thousands.
            GinIndex(fields=["wordings"], fastupdate=False, name="fact_wordings"),
            models.Index(fields=["source", "passage"]),
            models.Index(fields=["embedding_model", "workspace"]),
            # Search counts Facts and compares sketches in this alone, without reading the table.
            models.Index(
                fields=["workspace", "source"],
                include=["id", "sketch", "embedding_model"],
                condition=models.Q(retired=False),
                name="sketches_in_use",
            ),
        ]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("admin:knowledge_fact_change", args=[self.pk])

    @property
    def statement(self) -> str:
        return statement_of(self.heading, self.text)


class FactVersion(Owned):
    """What a Fact said at one time. Every `Fact.version` has one, and it never changes."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    text = models.TextField()
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["fact", "number"], name="one_version_a_number")]

    def __str__(self) -> str:
        return self.text


class Disagreement(Owned):
    """Two Facts that disagree."""

    first = models.ForeignKey(Fact, models.CASCADE, related_name="+")
    second = models.ForeignKey(Fact, models.CASCADE, related_name="+")
    settled = models.BooleanField(default=False)
    settled_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_disagreement_a_pair")]

    def __str__(self) -> str:
        return f"“{self.first}” against “{self.second}”"
