from django.db import models
from django.urls import reverse
from pgvector.django import VectorField

from connect_site.workspaces.models import Owned
from knowledge.models.sources import Source
from mail.models import Message


class Gap(Owned):
    """A question that knowledge could not answer."""

    question = models.TextField()
    embedding = VectorField()
    embedding_model = models.CharField(max_length=200)
    answer = models.ForeignKey(Source, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["embedding_model", "workspace"])]

    def __str__(self) -> str:
        return self.question

    def get_absolute_url(self) -> str:
        return reverse("admin:knowledge_gap_change", args=[self.pk])


class Asking(Owned):
    """One customer's wording of a gap."""

    gap = models.ForeignKey(Gap, models.CASCADE, related_name="askings")
    message = models.ForeignKey(Message, models.CASCADE, related_name="askings")
    question = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["workspace", "created_at"])]
        constraints = [models.UniqueConstraint(fields=["gap", "message"], name="one_asking_a_message")]

    def __str__(self) -> str:
        return self.question
