from django.db import models

from connect_site.workspaces.models import Owned, User
from mail.terms import Lead


class Contact(Owned):
    address = models.EmailField()
    name = models.CharField(max_length=200, blank=True)
    lead = models.CharField("lead status", max_length=16, choices=Lead, default=Lead.NEW)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "address"],
                name="one_contact_an_address",
                violation_error_message="A contact with this address already exists.",
            )
        ]

    def __str__(self) -> str:
        return self.name or self.address

    def clean(self) -> None:
        self.address = self.address.lower()

    @property
    def first_name(self) -> str:
        first = self.name.rpartition(",")[2].strip().partition(" ")[0]
        return first if self.address and first.replace("-", "").isalpha() else ""

    def recent_call_notes(self) -> tuple[str, ...]:
        return tuple(self.calls.order_by("-created_at").values_list("notes", flat=True)[:10])


class Call(Owned):
    contact = models.ForeignKey(Contact, models.CASCADE, related_name="calls")
    notes = models.TextField(help_text="A draft that disagrees with these notes is held.")
    by = models.ForeignKey(User, models.SET_NULL, null=True, editable=False, related_name="+")

    def __str__(self) -> str:
        return f"Call with {self.contact}"


class Restriction(Owned):
    """A reason not to write to an address. It is kept by address, so that it outlives the contact."""

    class Kind(models.TextChoices):
        DO_NOT_CONTACT = "do_not_contact", "Do not contact"
        SUPPRESSED = "suppressed"
        UNSUBSCRIBED = "unsubscribed"

    address = models.EmailField()
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.DO_NOT_CONTACT)
    reason = models.CharField(max_length=300, blank=True)

    class Meta:
        verbose_name = "do-not-contact entry"
        verbose_name_plural = "do-not-contact entries"
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "address", "kind"],
                name="one_restriction_a_kind",
                violation_error_message="This address is already on that list.",
            )
        ]

    def __str__(self) -> str:
        return self.address

    def clean(self) -> None:
        self.address = self.address.lower()
