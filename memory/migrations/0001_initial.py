import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import memory.tags


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("mail", "0001_initial"),
        ("workspaces", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Memory",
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
                    "tier",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Workspace"), (1, "Channel"), (2, "Mailbox"), (3, "Contact")], default=0
                    ),
                ),
                (
                    "channel",
                    models.CharField(
                        blank=True,
                        choices=[("email", "Email"), ("form", "Form"), ("call", "Call")],
                        max_length=8,
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="What it is about. For one key the narrowest tier wins.", max_length=100
                    ),
                ),
                (
                    "text",
                    models.TextField(
                        blank=True, help_text="Shapes how mail is handled. It never supports a claim."
                    ),
                ),
                (
                    "tags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=200),
                        blank=True,
                        default=list,
                        size=None,
                        validators=[memory.tags.validate_tags],
                    ),
                ),
                (
                    "contact",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="mail.contact",
                    ),
                ),
                (
                    "mailbox",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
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
                "verbose_name_plural": "memory",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("workspace", "tier", "channel", "mailbox", "contact", "key"),
                        name="one_memory_a_key",
                        nulls_distinct=False,
                        violation_error_message="This key already has a row at that tier. Change that row instead.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("channel", ""), ("contact", None), ("mailbox", None), ("tier", 0)),
                            models.Q(
                                models.Q(("channel", ""), _negated=True),
                                ("contact", None),
                                ("mailbox", None),
                                ("tier", 1),
                            ),
                            models.Q(
                                ("channel", ""), ("contact", None), ("mailbox__isnull", False), ("tier", 2)
                            ),
                            models.Q(
                                ("channel", ""), ("contact__isnull", False), ("mailbox", None), ("tier", 3)
                            ),
                            _connector="OR",
                        ),
                        name="memory_names_its_tier",
                        violation_error_message="Name the channel, mailbox or contact of this tier, and no other.",
                    ),
                ],
            },
        ),
    ]
