import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import connect_site.workspaces.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workspaces", "0001_initial"),
        ("workspaces", "__first__"),
    ]

    operations = [
        migrations.CreateModel(
            name="Contact",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("address", models.EmailField(max_length=254)),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "lead",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("contacted", "Contacted"),
                            ("qualified", "Qualified"),
                            ("active_client", "Active Client"),
                            ("lost", "Lost"),
                            ("closed", "Closed"),
                        ],
                        default="new",
                        max_length=16,
                        verbose_name="lead status",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("workspace", "address"),
                        name="one_contact_an_address",
                        violation_error_message="A contact with this address already exists.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Call",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("notes", models.TextField(help_text="A draft that disagrees with these notes is held.")),
                (
                    "by",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
                (
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="calls", to="mail.contact"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Exclusion",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("domain", "Sender domain"),
                            ("address", "Sender address"),
                            ("keyword", "Subject keyword"),
                        ],
                        max_length=16,
                    ),
                ),
                ("value", models.CharField(max_length=254)),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "privacy exclusion",
            },
        ),
        migrations.CreateModel(
            name="Fingerprint",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("workspace", "digest"), name="one_fingerprint_a_digest")
                ],
            },
        ),
        migrations.CreateModel(
            name="Intake",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "daily_allowance",
                    models.PositiveIntegerField(
                        default=2000,
                        help_text="Messages worked in a day. Further mail waits on the server; none is dropped.",
                    ),
                ),
                ("banking_preset", models.BooleanField(default=True, verbose_name="drop bank notices")),
                (
                    "security_preset",
                    models.BooleanField(default=True, verbose_name="drop sign-in alerts and codes"),
                ),
                (
                    "relays",
                    models.TextField(
                        blank=True,
                        help_text="Addresses or domains, one a line, whose mail is from the customer in Reply-To.",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "presets and allowance",
                "verbose_name_plural": "presets and allowance",
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(fields=("workspace",), name="one_intake_a_workspace")
                ],
            },
        ),
        migrations.CreateModel(
            name="Mailbox",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("address", models.EmailField(max_length=254)),
                (
                    "name",
                    models.CharField(
                        blank=True,
                        help_text="Shown as From on replies.",
                        max_length=200,
                        verbose_name="sender name",
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        default="support", help_text="Sets the voice: support, sales, billing…", max_length=50
                    ),
                ),
                ("signature", models.TextField(blank=True)),
                ("agent_on", models.BooleanField(default=True, help_text="When off, every draft is held.")),
                (
                    "connected",
                    models.BooleanField(default=True, help_text="When off, no mail is fetched or sent."),
                ),
                ("provider", models.CharField(default="other", max_length=50)),
                (
                    "sign_in",
                    models.CharField(
                        choices=[
                            ("oauth", "On the provider's own page (OAuth)"),
                            ("password", "With an app password"),
                        ],
                        default="password",
                        max_length=16,
                    ),
                ),
                ("client_id", models.CharField(blank=True, max_length=254, verbose_name="client ID")),
                ("client_secret", connect_site.workspaces.fields.SecretField(blank=True)),
                (
                    "tenant",
                    models.CharField(
                        blank=True,
                        help_text="The directory's ID or domain. Needed if the app is for your organisation alone.",
                        max_length=254,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[A-Za-z0-9][A-Za-z0-9.-]*\\Z", "Give the tenant's ID or its domain alone."
                            )
                        ],
                    ),
                ),
                (
                    "username",
                    models.CharField(blank=True, help_text="Leave empty to use the address.", max_length=254),
                ),
                ("password", connect_site.workspaces.fields.SecretField(blank=True)),
                ("imap_host", models.CharField(max_length=254, verbose_name="IMAP server")),
                (
                    "imap_port",
                    models.PositiveIntegerField(
                        default=993,
                        validators=[django.core.validators.MaxValueValidator(65535)],
                        verbose_name="IMAP port",
                    ),
                ),
                (
                    "imap_security",
                    models.CharField(
                        choices=[
                            ("tls", "TLS"),
                            ("starttls", "STARTTLS"),
                            ("none", "None (a server on this machine)"),
                        ],
                        default="tls",
                        max_length=16,
                        verbose_name="IMAP security",
                    ),
                ),
                ("folder", models.CharField(default="INBOX", max_length=254)),
                (
                    "sent_folder",
                    models.CharField(
                        blank=True,
                        help_text="Leave empty, and Connect finds it.",
                        max_length=254,
                        verbose_name="Sent folder",
                    ),
                ),
                (
                    "files_sent_mail",
                    models.BooleanField(
                        default=False,
                        help_text="As Gmail and Microsoft 365 do. Otherwise Connect puts its replies in the Sent folder.",
                        verbose_name="the provider files sent mail itself",
                    ),
                ),
                (
                    "receiving_server",
                    models.CharField(
                        blank=True,
                        default="",
                        help_text="Lookups believe a DMARC pass only from this server. Open the original of a mail that you sent from outside, and copy the name that starts its first Authentication-Results header. Leave empty for Gmail and Microsoft 365.",
                        max_length=254,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A(?:\\*\\.[\\w-]+\\.)?[\\w.-]+\\Z",
                                "Give the name alone, such as mx.example.com.",
                            )
                        ],
                    ),
                ),
                ("smtp_host", models.CharField(max_length=254, verbose_name="SMTP server")),
                (
                    "smtp_port",
                    models.PositiveIntegerField(
                        default=465,
                        validators=[django.core.validators.MaxValueValidator(65535)],
                        verbose_name="SMTP port",
                    ),
                ),
                (
                    "smtp_security",
                    models.CharField(
                        choices=[
                            ("tls", "TLS"),
                            ("starttls", "STARTTLS"),
                            ("none", "None (a server on this machine)"),
                        ],
                        default="tls",
                        max_length=16,
                        verbose_name="SMTP security",
                    ),
                ),
                ("reads_from", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("history_from", models.DateField(editable=False, null=True)),
                ("history_left", models.PositiveIntegerField(default=0, editable=False)),
                ("synced_at", models.DateTimeField(editable=False, null=True, verbose_name="last sync")),
                ("backlog", models.PositiveIntegerField(default=0, editable=False)),
                ("last_error", models.CharField(blank=True, editable=False, max_length=500)),
                ("sent_error", models.CharField(blank=True, editable=False, max_length=500)),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "mailboxes",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("workspace", "address"),
                        name="one_mailbox_an_address",
                        violation_error_message="A mailbox with this address is already connected.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Grant",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("given_for", models.JSONField()),
                ("access_token", connect_site.workspaces.fields.SecretField()),
                ("refresh_token", connect_site.workspaces.fields.SecretField()),
                ("expires_at", models.DateTimeField()),
                ("revoked", models.BooleanField(default=False)),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
                (
                    "mailbox",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="grant", to="mail.mailbox"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Cursor",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("folder", models.TextField()),
                ("uid_validity", models.BigIntegerField(null=True)),
                ("last_uid", models.BigIntegerField(default=0)),
                ("found_until", models.BigIntegerField(default=0)),
                ("history_uid", models.BigIntegerField(default=0)),
                ("searched_uid", models.BigIntegerField(default=0)),
                ("in_hand", models.BigIntegerField(default=0)),
                ("downloads", models.PositiveSmallIntegerField(default=0)),
                ("readings", models.PositiveSmallIntegerField(default=0)),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
                (
                    "mailbox",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="cursors", to="mail.mailbox"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("mailbox", "folder"), name="one_cursor_a_folder")
                ],
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("ours", models.BooleanField(default=False)),
                ("aside", models.BooleanField(default=False)),
                ("posted", models.BooleanField(default=False)),
                ("identity", models.CharField(max_length=64)),
                ("message_id", models.TextField(blank=True, verbose_name="Message-ID")),
                (
                    "references",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("sender", models.TextField(blank=True)),
                ("sender_name", models.TextField(blank=True)),
                ("forwarded_by", models.TextField(blank=True)),
                (
                    "to",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "cc",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                ("subject", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                (
                    "received_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="received"),
                ),
                (
                    "dmarc",
                    models.CharField(
                        choices=[("pass", "Pass"), ("fail", "Fail"), ("unknown", "Unknown")],
                        default="unknown",
                        max_length=8,
                        verbose_name="DMARC",
                    ),
                ),
                ("dmarc_is_customers", models.BooleanField(default=False)),
                ("marked_spam", models.BooleanField(default=False)),
                ("uid", models.BigIntegerField(null=True)),
                ("uid_validity", models.BigIntegerField(null=True)),
                ("to_file", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("dropped", "Dropped"),
                            ("blocked", "Blocked"),
                            ("held", "Held"),
                            ("answered_automatically", "Answered automatically"),
                            ("answered_by_person", "Answered by a person"),
                            ("no_reply_needed", "No reply needed"),
                            ("discarded", "Discarded"),
                            ("imported", "Imported"),
                            ("failed", "Failed"),
                            ("uncertain", "Delivery uncertain"),
                            ("sent", "Sent"),
                        ],
                        default="waiting",
                        max_length=32,
                    ),
                ),
                ("code", models.CharField(blank=True, max_length=32)),
                ("reason", models.TextField(blank=True)),
                (
                    "step",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("triage", "Triage"),
                            ("ground", "Ground"),
                            ("remember", "Remember"),
                            ("draft", "Draft"),
                            ("decide", "Decide"),
                            ("send", "Send"),
                        ],
                        max_length=16,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "words",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.contrib.postgres.search.SearchVector(
                            django.db.models.functions.text.Left("sender", 20000),
                            django.db.models.functions.text.Left("sender_name", 20000),
                            django.db.models.functions.text.Left("subject", 20000),
                            django.db.models.functions.text.Left("text", 20000),
                            config="english",
                        ),
                        output_field=django.contrib.postgres.search.SearchVectorField(),
                    ),
                ),
                (
                    "mailbox",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="messages",
                        to="mail.mailbox",
                    ),
                ),
                (
                    "reply",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="answers",
                        to="mail.message",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.HashIndex(
                        fields=["message_id"], name="mail_messag_message_7f2069_hash"
                    ),
                    models.Index(
                        fields=["workspace", "state", "received_at"], name="mail_messag_workspa_b09efa_idx"
                    ),
                    models.Index(fields=["workspace", "created_at"], name="mail_messag_workspa_71c4e1_idx"),
                    models.Index(
                        condition=models.Q(
                            ("ours", False), models.Q(("state__in", ["dropped", "imported"]), _negated=True)
                        ),
                        fields=["workspace", "created_at"],
                        name="worked_messages",
                    ),
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["words"], name="mail_messag_words_c33402_gin"
                    ),
                    models.Index(
                        condition=models.Q(("to_file", True)), fields=["mailbox"], name="unfiled_messages"
                    ),
                    models.Index(
                        condition=models.Q(("state", "waiting")),
                        fields=["received_at"],
                        name="waiting_messages",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("workspace", "identity"), name="one_message_an_identity")
                ],
            },
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("name", models.TextField()),
                ("content_type", models.TextField()),
                ("content", models.BinaryField()),
                ("decoration", models.BooleanField(default=False)),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="mail.message",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="RawMail",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("content", models.BinaryField()),
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="raw", to="mail.message"
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Restriction",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                ("address", models.EmailField(max_length=254)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("do_not_contact", "Do not contact"),
                            ("suppressed", "Suppressed"),
                            ("unsubscribed", "Unsubscribed"),
                        ],
                        default="do_not_contact",
                        max_length=16,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=300)),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "do-not-contact entry",
                "verbose_name_plural": "do-not-contact entries",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("workspace", "address", "kind"),
                        name="one_restriction_a_kind",
                        violation_error_message="This address is already on that list.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Thread",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "channel",
                    models.CharField(
                        choices=[("email", "Email"), ("form", "Form"), ("call", "Call")],
                        default="email",
                        max_length=8,
                    ),
                ),
                ("subject", models.TextField(blank=True)),
                (
                    "priority",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Urgent"), (1, "High"), (2, "Normal"), (3, "Low"), (4, "None")],
                        default=2,
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("waiting", "Waiting"),
                            ("resolved", "Resolved"),
                            ("spam", "Spam"),
                        ],
                        default="open",
                        max_length=16,
                    ),
                ),
                (
                    "automation",
                    models.CharField(
                        choices=[("on", "On"), ("paused", "Paused"), ("taken_over", "Taken over")],
                        default="on",
                        max_length=16,
                    ),
                ),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=40), blank=True, default=list, size=None
                    ),
                ),
                ("guidance", models.TextField(blank=True)),
                ("snoozed_until", models.DateTimeField(blank=True, null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("dropped", "Dropped"),
                            ("blocked", "Blocked"),
                            ("held", "Held"),
                            ("answered_automatically", "Answered automatically"),
                            ("answered_by_person", "Answered by a person"),
                            ("no_reply_needed", "No reply needed"),
                            ("discarded", "Discarded"),
                            ("imported", "Imported"),
                            ("failed", "Failed"),
                            ("uncertain", "Delivery uncertain"),
                            ("sent", "Sent"),
                        ],
                        default="waiting",
                        editable=False,
                        max_length=32,
                    ),
                ),
                ("code", models.CharField(blank=True, editable=False, max_length=32)),
                ("reason", models.TextField(blank=True, editable=False)),
                ("since", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("lease", models.UUIDField(editable=False, null=True)),
                ("leased_by", models.IntegerField(editable=False, null=True)),
                ("leased_until", models.DateTimeField(editable=False, null=True)),
                (
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="threads", to="mail.contact"
                    ),
                ),
                (
                    "mailbox",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="threads",
                        to="mail.mailbox",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mail.thread",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("lease__isnull", False)),
                        fields=["leased_until"],
                        name="leased_threads",
                    ),
                    models.Index(
                        condition=models.Q(
                            ("snoozed_until", None),
                            ("state__in", ["held", "blocked"]),
                            models.Q(("stage", "spam"), _negated=True),
                        ),
                        fields=["workspace", "priority", "since"],
                        name="held_threads",
                    ),
                    models.Index(
                        condition=models.Q(
                            ("snoozed_until", None),
                            ("state__in", ["held", "blocked"]),
                            models.Q(("stage", "spam"), _negated=True),
                            ("code", "escalated"),
                        ),
                        fields=["workspace", "priority", "since"],
                        name="escalated_threads",
                    ),
                    models.Index(
                        condition=models.Q(("snoozed_until", None), ("state__in", ["failed", "uncertain"])),
                        fields=["workspace", "priority", "since"],
                        name="failed_threads",
                    ),
                    models.Index(
                        condition=models.Q(("snoozed_until", None), ("stage__in", ["open", "waiting"])),
                        fields=["owner", "priority", "since"],
                        name="owned_threads",
                    ),
                    models.Index(
                        condition=models.Q(("snoozed_until__isnull", False)),
                        fields=["snoozed_until"],
                        name="snoozed",
                    ),
                    models.Index(
                        condition=models.Q(("stage", "spam")),
                        fields=["workspace", "since"],
                        name="spam_threads",
                    ),
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["tags"], name="mail_thread_tags_8e8059_gin"
                    ),
                    models.Index(
                        fields=["workspace", "state", "since"], name="mail_thread_workspa_d1bddc_idx"
                    ),
                    models.Index(fields=["workspace", "since"], name="mail_thread_workspa_b5cacd_idx"),
                ],
            },
        ),
        migrations.AddField(
            model_name="message",
            name="thread",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="messages",
                to="mail.thread",
            ),
        ),
        migrations.CreateModel(
            name="WebForm",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "created_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, editable=False, verbose_name="created"
                    ),
                ),
                (
                    "title",
                    models.CharField(
                        default="Contact us", help_text="The heading that visitors see.", max_length=100
                    ),
                ),
                (
                    "open",
                    models.BooleanField(
                        default=True, help_text="When off, the page and the API take no messages."
                    ),
                ),
                ("key_hash", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "mailbox",
                    models.ForeignKey(
                        help_text="Replies are sent from this mailbox.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forms",
                        to="mail.mailbox",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "contact form",
            },
        ),
    ]
