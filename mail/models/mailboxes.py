from django.core.validators import MaxValueValidator, RegexValidator
from django.db import models
from django.utils import timezone

from connect_site.workspaces.fields import SecretField
from connect_site.workspaces.models import Owned, Settings

PORT = [MaxValueValidator(65535)]
TENANT = [RegexValidator(r"\A[A-Za-z0-9][A-Za-z0-9.-]*\Z", "Give the tenant's ID or its domain alone.")]
SERVER_NAME = [
    RegexValidator(r"\A(?:\*\.[\w-]+\.)?[\w.-]+\Z", "Give the name alone, such as mx.example.com.")
]


class Mailbox(Owned):
    class Security(models.TextChoices):
        TLS = "tls", "TLS"
        STARTTLS = "starttls", "STARTTLS"
        NONE = "none", "None (a server on this machine)"

    class SignIn(models.TextChoices):
        OAUTH = "oauth", "On the provider's own page (OAuth)"
        PASSWORD = "password", "With an app password"

    BY_HAND = "other"

    address = models.EmailField()
    name = models.CharField("sender name", max_length=200, blank=True, help_text="Shown as From on replies.")
    role = models.CharField(
        max_length=50, default="support", help_text="Sets the voice: support, sales, billing…"
    )
    signature = models.TextField(blank=True)
    agent_on = models.BooleanField(default=True, help_text="When off, every draft is held.")
    connected = models.BooleanField(default=True, help_text="When off, no mail is fetched or sent.")

    provider = models.CharField(max_length=50, default=BY_HAND)
    sign_in = models.CharField(max_length=16, choices=SignIn, default=SignIn.PASSWORD)
    client_id = models.CharField("client ID", max_length=254, blank=True)  # Or the operator's is used.
    client_secret = SecretField(blank=True, sent_to=("provider", "client_id"))
    tenant = models.CharField(
        max_length=254,
        blank=True,
        validators=TENANT,
        help_text="The directory's ID or domain. Needed if the app is for your organisation alone.",
    )
    username = models.CharField(max_length=254, blank=True, help_text="Leave empty to use the address.")
    password = SecretField(blank=True, sent_to=("imap_host", "smtp_host"))
    imap_host = models.CharField("IMAP server", max_length=254)
    imap_port = models.PositiveIntegerField("IMAP port", default=993, validators=PORT)
    imap_security = models.CharField("IMAP security", max_length=16, choices=Security, default=Security.TLS)
    folder = models.CharField(max_length=254, default="INBOX")
    sent_folder = models.CharField(
        "Sent folder", max_length=254, blank=True, help_text="Leave empty, and Connect finds it."
    )
    files_sent_mail = models.BooleanField(
        "the provider files sent mail itself",
        default=False,
        help_text="As Gmail and Microsoft 365 do. Otherwise Connect puts its replies in the Sent folder.",
    )
    receiving_server = models.CharField(
        max_length=254,
        blank=True,
        default="",
        validators=SERVER_NAME,
        help_text="Lookups believe a DMARC pass only from this server. Open the original of a mail that "
        "you sent from outside, and copy the name that starts its first Authentication-Results header. "
        "Leave empty for Gmail and Microsoft 365.",
    )
    smtp_host = models.CharField("SMTP server", max_length=254)
    smtp_port = models.PositiveIntegerField("SMTP port", default=465, validators=PORT)
    smtp_security = models.CharField("SMTP security", max_length=16, choices=Security, default=Security.TLS)

    reads_from = models.DateTimeField(default=timezone.now, editable=False)  # Older mail is not ours.
    history_from = models.DateField(null=True, editable=False)  # Set while older mail is being imported.
    history_left = models.PositiveIntegerField(default=0, editable=False)  # In the folder in hand.
    synced_at = models.DateTimeField("last sync", null=True, editable=False)
    backlog = models.PositiveIntegerField(default=0, editable=False)  # On the server, and not yet taken in.
    last_error = models.CharField(max_length=500, blank=True, editable=False)
    sent_error = models.CharField(max_length=500, blank=True, editable=False)  # Of the Sent folder alone.

    class Meta:
        verbose_name_plural = "mailboxes"
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "address"],
                name="one_mailbox_an_address",
                violation_error_message="A mailbox with this address is already connected.",
            )
        ]

    def __str__(self) -> str:
        return self.address

    def clean(self) -> None:
        self.address = self.address.lower()
        self.receiving_server = self.receiving_server.lower()

    @property
    def login(self) -> str:
        return self.username or self.address

    @property
    def uses_oauth(self) -> bool:
        return self.sign_in == self.SignIn.OAUTH


class Grant(Owned):
    """A provider's leave to use a mailbox. Apart from it, so that saving a mailbox cannot undo a refresh."""

    mailbox = models.OneToOneField(Mailbox, models.CASCADE, related_name="grant")
    given_for = models.JSONField()  # The app, the account and the servers. The tokens go to no others.
    access_token = SecretField()
    refresh_token = SecretField()
    expires_at = models.DateTimeField()
    revoked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"The grant for {self.mailbox}"


class Cursor(Owned):
    """How far a folder has been read. It means something only while the server keeps the same UIDVALIDITY."""

    mailbox = models.ForeignKey(Mailbox, models.CASCADE, related_name="cursors")
    folder = models.TextField()
    uid_validity = models.BigIntegerField(null=True)
    last_uid = models.BigIntegerField(default=0)
    found_until = models.BigIntegerField(default=0)  # The newest mail when we first saw this UIDVALIDITY.
    history_uid = models.BigIntegerField(default=0)
    searched_uid = models.BigIntegerField(default=0)  # How far a backlog has been searched for urgent mail.
    in_hand = models.BigIntegerField(default=0)  # The mail whose attempts these two count:
    downloads = models.PositiveSmallIntegerField(default=0)
    readings = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["mailbox", "folder"], name="one_cursor_a_folder")]

    def __str__(self) -> str:
        return f"{self.folder} at {self.last_uid}"


class Intake(Settings):
    daily_allowance = models.PositiveIntegerField(
        default=2000, help_text="Messages worked in a day. Further mail waits on the server; none is dropped."
    )
    banking_preset = models.BooleanField("drop bank notices", default=True)
    security_preset = models.BooleanField("drop sign-in alerts and codes", default=True)
    relays = models.TextField(
        blank=True, help_text="Addresses or domains, one a line, whose mail is from the customer in Reply-To."
    )

    class Meta(Settings.Meta):
        verbose_name = verbose_name_plural = "presets and allowance"


class Exclusion(Owned):
    class Kind(models.TextChoices):
        DOMAIN = "domain", "Sender domain"
        ADDRESS = "address", "Sender address"
        KEYWORD = "keyword", "Subject keyword"

    kind = models.CharField(max_length=16, choices=Kind)
    value = models.CharField(max_length=254)

    class Meta:
        verbose_name = "privacy exclusion"

    def __str__(self) -> str:
        return self.value

    def clean(self) -> None:
        self.value = self.value.lower().lstrip("@" if self.kind == self.Kind.DOMAIN else "")
