from django.contrib.postgres.fields import ArrayField
from django.core.validators import RegexValidator
from django.db import models

from connect_site.workspaces.fields import SecretField
from connect_site.workspaces.models import Owned
from mail.models import Mailbox, Message

NOUN = RegexValidator(r"\A[^\W\d_]+(?: [^\W\d_]+){0,2}\Z", "Use one to three words, such as Order.")
HEADER = RegexValidator(
    r"(?i)\A(?!(?:host|accept|connection|content-.*|transfer-encoding)\Z)[a-z][a-z0-9-]*\Z",
    "Give the name alone of the header that carries the key, such as Authorization.",
)
ONE_LINE = RegexValidator(r"\A[ -~]{1,4000}\Z", "Type the secret on one line, with no accented letters.")


class Lookup(Owned):
    """How to ask one of the business's own systems about one customer's order, booking or the like."""

    name = models.CharField(
        "what it finds", max_length=40, validators=[NOUN], help_text="As replies will call it, such as Order."
    )
    on = models.BooleanField("use it on new mail", default=False, help_text="Save and test it first.")
    mailbox = models.ForeignKey(
        Mailbox, models.CASCADE, null=True, blank=True, related_name="+", help_text="Leave empty for all."
    )
    words = models.CharField(
        "customers also call it", max_length=200, blank=True, help_text="Such as: parcel, package, delivery"
    )
    shape = models.CharField(
        "a reference looks like",
        max_length=100,
        blank=True,
        help_text="Such as HM-####, where # is a digit and ? a letter or a digit. Put commas between "
        "several. Leave empty to look up by the sender's address alone.",
    )
    url = models.CharField(
        "web address",
        max_length=1000,
        help_text="Such as https://shop.example/api/orders/{reference}?email={email}",
    )
    header = models.CharField(
        "secret header", max_length=100, blank=True, validators=[HEADER], help_text="Such as Authorization."
    )
    secret = SecretField("its value", blank=True, validators=[ONE_LINE], sent_to=("url",))
    query = models.TextField(
        max_length=5000,
        blank=True,
        help_text="With a query, the call is a POST. It may declare $reference and $email.",
    )
    variables = models.TextField(
        max_length=1000, blank=True, help_text='Any others, as JSON: {"search": "name:{reference}"}'
    )
    record_path = models.CharField(
        "the record is at",
        max_length=200,
        blank=True,
        help_text="Such as data.orders.nodes. Leave empty if the whole answer is the record.",
    )
    address_path = models.CharField(
        "its email address is at",
        max_length=200,
        help_text="Within the record, such as customer.email. Only that address is ever told anything.",
    )
    reference_path = models.CharField(
        "its reference is at", max_length=200, blank=True, help_text="Within the record, such as number."
    )
    told = models.TextField(
        "fields that may be told",
        max_length=2000,
        help_text="One a line, with its label, such as “shipping.carrier: Carrier”. "
        "A field labelled Status answers “where is it?”, and Expected delivery “when will it come?”.",
    )
    prices_may_be_quoted = models.BooleanField(
        default=False, help_text="Otherwise a draft that states an amount from it is held."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "name"],
                name="one_lookup_a_name",
                violation_error_message="Another lookup has this name.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def nouns(self) -> list[str]:
        return [
            " ".join(word.lower().split()) for word in (self.name, *self.words.split(",")) if word.strip()
        ]


class Record(Owned):
    """What a lookup found for one mail. It is evidence in that mail's thread, and no search reads it."""

    message = models.ForeignKey(Message, models.CASCADE, related_name="records")
    lookup = models.ForeignKey(Lookup, models.SET_NULL, null=True, related_name="records")
    name = models.CharField(max_length=40)
    reference = models.CharField(max_length=100, blank=True)
    address = models.TextField(blank=True)  # The record's own.
    values = models.JSONField(default=list)  # Pairs of a label and its value.
    prices_may_be_quoted = models.BooleanField(default=False)
    problem = models.TextField(blank=True)  # Why it may not be used.
    is_anothers = models.BooleanField(default=False)
    replaced = models.BooleanField(default=False)  # The mail has been drafted for again.
    sentences = ArrayField(models.TextField(), default=list)  # Those that have been traced to it.

    def __str__(self) -> str:
        return f"{self.name} {self.reference}".strip()
