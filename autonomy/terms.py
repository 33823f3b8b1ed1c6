"""The words that the agent and the gates share."""

from django.db.models import TextChoices

BUILT_IN = "built-in"  # The writer that needs no chat model. Any other is known by its model's name.


class TurnKind(TextChoices):
    ACTION = "action"  # A greeting, thanks, scheduling or confirming: nothing to look up.
    INFORMATION = "information"
    MIXED = "mixed"


class Trigger(TextChoices):
    NEGATIVE = "negative", "negative sentiment"
    PERSON = "person", "asked for a person"
    LEGAL = "legal", "legal matter"
    SAFETY = "safety", "safety"
    PRIVACY = "privacy", "privacy"
    FRAUD = "fraud", "fraud or a payment dispute"
    BEREAVEMENT = "bereavement", "bereavement"
    TOPIC = "topic", "a sensitive topic of yours"
    DIRECTIVE = "directive", "memory says to escalate"


class Verdict(TextChoices):
    COURTESY = "courtesy"
    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
