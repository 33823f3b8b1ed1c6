import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
import pgvector.django.bit
import pgvector.django.extensions
import pgvector.django.vector
from django.conf import settings
from django.db import migrations, models

import connect_site.workspaces.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("mail", "0001_initial"),
        ("workspaces", "0001_initial"),
        ("workspaces", "__first__"),
    ]

    operations = [
        pgvector.django.extensions.VectorExtension(),
        migrations.CreateModel(
            name="Import",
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
                    "internal",
                    models.BooleanField(
                        default=False, help_text="For staff only. It never reaches a customer."
                    ),
                ),
                (
                    "prices_may_be_quoted",
                    models.BooleanField(
                        default=False,
                        help_text="Lets an automatic reply state the amounts that it publishes.",
                    ),
                ),
                (
                    "mailboxes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "ends_on",
                    models.DateField(
                        blank=True,
                        help_text="For holiday hours and the like. It is unused after this.",
                        null=True,
                        verbose_name="last day",
                    ),
                ),
                ("batch", models.UUIDField(db_index=True)),
                ("name", models.CharField(max_length=500)),
                ("may_replace", models.BooleanField(default=True)),
                ("restores", models.JSONField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("learning", "Learning"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("title", models.CharField(blank=True, max_length=500)),
                ("text", models.TextField(blank=True)),
                ("to_embed", models.PositiveIntegerField(default=0)),
                ("embedded", models.PositiveIntegerField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("outcome", models.TextField(blank=True)),
                (
                    "by",
                    models.ForeignKey(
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
                        fields=["state", "workspace", "created_at"], name="knowledge_i_state_d6931e_idx"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="upload",
                        serialize=False,
                        to="knowledge.import",
                    ),
                ),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Lookup",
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
                    "name",
                    models.CharField(
                        help_text="As replies will call it, such as Order.",
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[^\\W\\d_]+(?: [^\\W\\d_]+){0,2}\\Z",
                                "Use one to three words, such as Order.",
                            )
                        ],
                        verbose_name="what it finds",
                    ),
                ),
                (
                    "on",
                    models.BooleanField(
                        default=False, help_text="Save and test it first.", verbose_name="use it on new mail"
                    ),
                ),
                (
                    "words",
                    models.CharField(
                        blank=True,
                        help_text="Such as: parcel, package, delivery",
                        max_length=200,
                        verbose_name="customers also call it",
                    ),
                ),
                (
                    "shape",
                    models.CharField(
                        blank=True,
                        help_text="Such as HM-####, where # is a digit and ? a letter or a digit. Put commas between several. Leave empty to look up by the sender's address alone.",
                        max_length=100,
                        verbose_name="a reference looks like",
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        help_text="Such as https://shop.example/api/orders/{reference}?email={email}",
                        max_length=1000,
                        verbose_name="web address",
                    ),
                ),
                (
                    "header",
                    models.CharField(
                        blank=True,
                        help_text="Such as Authorization.",
                        max_length=100,
                        validators=[
                            django.core.validators.RegexValidator(
                                "(?i)\\A(?!(?:host|accept|connection|content-.*|transfer-encoding)\\Z)[a-z][a-z0-9-]*\\Z",
                                "Give the name alone of the header that carries the key, such as Authorization.",
                            )
                        ],
                        verbose_name="secret header",
                    ),
                ),
                (
                    "secret",
                    connect_site.workspaces.fields.SecretField(
                        blank=True,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[ -~]{1,4000}\\Z",
                                "Type the secret on one line, with no accented letters.",
                            )
                        ],
                        verbose_name="its value",
                    ),
                ),
                (
                    "query",
                    models.TextField(
                        blank=True,
                        help_text="With a query, the call is a POST. It may declare $reference and $email.",
                        max_length=5000,
                    ),
                ),
                (
                    "variables",
                    models.TextField(
                        blank=True,
                        help_text='Any others, as JSON: {"search": "name:{reference}"}',
                        max_length=1000,
                    ),
                ),
                (
                    "record_path",
                    models.CharField(
                        blank=True,
                        help_text="Such as data.orders.nodes. Leave empty if the whole answer is the record.",
                        max_length=200,
                        verbose_name="the record is at",
                    ),
                ),
                (
                    "address_path",
                    models.CharField(
                        help_text="Within the record, such as customer.email. Only that address is ever told anything.",
                        max_length=200,
                        verbose_name="its email address is at",
                    ),
                ),
                (
                    "reference_path",
                    models.CharField(
                        blank=True,
                        help_text="Within the record, such as number.",
                        max_length=200,
                        verbose_name="its reference is at",
                    ),
                ),
                (
                    "told",
                    models.TextField(
                        help_text="One a line, with its label, such as “shipping.carrier: Carrier”. A field labelled Status answers “where is it?”, and Expected delivery “when will it come?”.",
                        max_length=2000,
                        verbose_name="fields that may be told",
                    ),
                ),
                (
                    "prices_may_be_quoted",
                    models.BooleanField(
                        default=False, help_text="Otherwise a draft that states an amount from it is held."
                    ),
                ),
                (
                    "mailbox",
                    models.ForeignKey(
                        blank=True,
                        help_text="Leave empty for all.",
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
                "constraints": [
                    models.UniqueConstraint(
                        fields=("workspace", "name"),
                        name="one_lookup_a_name",
                        violation_error_message="Another lookup has this name.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Record",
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
                ("name", models.CharField(max_length=40)),
                ("reference", models.CharField(blank=True, max_length=100)),
                ("address", models.TextField(blank=True)),
                ("values", models.JSONField(default=list)),
                ("prices_may_be_quoted", models.BooleanField(default=False)),
                ("problem", models.TextField(blank=True)),
                ("is_anothers", models.BooleanField(default=False)),
                ("replaced", models.BooleanField(default=False)),
                (
                    "sentences",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "lookup",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="records",
                        to="knowledge.lookup",
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="records", to="mail.message"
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
            name="Site",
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
                    "internal",
                    models.BooleanField(
                        default=False, help_text="For staff only. It never reaches a customer."
                    ),
                ),
                (
                    "prices_may_be_quoted",
                    models.BooleanField(
                        default=False,
                        help_text="Lets an automatic reply state the amounts that it publishes.",
                    ),
                ),
                (
                    "mailboxes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "ends_on",
                    models.DateField(
                        blank=True,
                        help_text="For holiday hours and the like. It is unused after this.",
                        null=True,
                        verbose_name="last day",
                    ),
                ),
                (
                    "url",
                    models.CharField(
                        help_text="Such as https://example.com/help.", max_length=2000, verbose_name="address"
                    ),
                ),
                (
                    "reach",
                    models.CharField(
                        choices=[
                            ("site", "This page and the pages below its address"),
                            ("page", "This page only"),
                            ("sitemap", "The pages in this sitemap"),
                        ],
                        default="site",
                        max_length=16,
                        verbose_name="read",
                    ),
                ),
                (
                    "page_limit",
                    models.PositiveIntegerField(
                        default=200,
                        help_text="Connect stops after this many pages. At most 5,000.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(5000),
                        ],
                    ),
                ),
                (
                    "refresh_days",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "Every day"), (7, "Every week"), (0, "Only when asked")],
                        default=1,
                        verbose_name="refresh",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("reading", "Reading"), ("resting", "Resting")],
                        default="waiting",
                        editable=False,
                        max_length=16,
                    ),
                ),
                ("due_at", models.DateTimeField(editable=False, null=True)),
                ("refreshed_at", models.DateTimeField(editable=False, null=True)),
                ("problem", models.TextField(blank=True, editable=False)),
                ("round", models.PositiveIntegerField(default=0, editable=False)),
                ("root", models.CharField(blank=True, editable=False, max_length=2000)),
                ("robots", models.JSONField(default=dict, editable=False)),
                ("failures", models.PositiveSmallIntegerField(default=0, editable=False)),
                ("complete", models.BooleanField(default=True, editable=False)),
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
                "verbose_name": "web site",
                "indexes": [models.Index(fields=["due_at"], name="knowledge_s_due_at_729e4d_idx")],
            },
        ),
        migrations.CreateModel(
            name="Source",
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
                    "internal",
                    models.BooleanField(
                        default=False, help_text="For staff only. It never reaches a customer."
                    ),
                ),
                (
                    "prices_may_be_quoted",
                    models.BooleanField(
                        default=False,
                        help_text="Lets an automatic reply state the amounts that it publishes.",
                    ),
                ),
                (
                    "mailboxes",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.UUIDField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "ends_on",
                    models.DateField(
                        blank=True,
                        help_text="For holiday hours and the like. It is unused after this.",
                        null=True,
                        verbose_name="last day",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("text", "Typed text"),
                            ("answer", "Question and answer"),
                            ("file", "File"),
                            ("page", "Web page"),
                        ],
                        default="text",
                        editable=False,
                        max_length=16,
                    ),
                ),
                ("title", models.CharField(max_length=500)),
                ("file_name", models.CharField(blank=True, editable=False, max_length=500)),
                ("url", models.URLField(blank=True, editable=False, max_length=2000)),
                ("text", models.TextField()),
                ("left_out", models.TextField(blank=True, editable=False)),
                ("problem", models.TextField(blank=True, editable=False)),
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
                    models.Index(fields=["workspace", "file_name"], name="knowledge_s_workspa_e93d5d_idx")
                ],
            },
        ),
        migrations.CreateModel(
            name="Page",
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
                ("url", models.CharField(max_length=2000)),
                ("key", models.CharField(max_length=2000)),
                ("is_sitemap", models.BooleanField(default=False)),
                ("is_start", models.BooleanField(default=False)),
                ("in_use", models.BooleanField(default=False)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("failed", "Failed"),
                            ("gone", "Gone"),
                            ("new", "New"),
                            ("changed", "Changed"),
                            ("unchanged", "Unchanged"),
                            ("skipped", "Skipped"),
                            ("waiting", "Waiting"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("round", models.PositiveIntegerField(default=0)),
                ("number", models.PositiveIntegerField(default=0)),
                ("pending", models.BooleanField(default=True)),
                ("put_back", models.BooleanField(default=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("validators", models.JSONField(default=dict)),
                ("digest", models.CharField(blank=True, max_length=64)),
                (
                    "links",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("lists_sitemaps", models.BooleanField(default=False)),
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
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pages", to="knowledge.site"
                    ),
                ),
                (
                    "source",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="page",
                        to="knowledge.source",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["site", "pending", "number"], name="knowledge_p_site_id_96361a_idx"),
                    models.Index(fields=["site", "digest"], name="knowledge_p_site_id_89a982_idx"),
                ],
                "constraints": [models.UniqueConstraint(fields=("site", "key"), name="one_page_an_address")],
            },
        ),
        migrations.AddField(
            model_name="import",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="knowledge.source",
            ),
        ),
        migrations.CreateModel(
            name="Gap",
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
                ("question", models.TextField()),
                ("embedding", pgvector.django.vector.VectorField()),
                ("embedding_model", models.CharField(max_length=200)),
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
                    "answer",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="knowledge.source",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["embedding_model", "workspace"], name="knowledge_g_embeddi_b4a471_idx"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Fact",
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
                ("heading", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("derived_text", models.TextField(blank=True)),
                ("start", models.PositiveIntegerField(default=0)),
                ("end", models.PositiveIntegerField(default=0)),
                (
                    "shape",
                    models.CharField(
                        choices=[
                            ("prose", "Prose"),
                            ("row", "Table row"),
                            ("list", "List or steps"),
                            ("pair", "Question and answer"),
                        ],
                        default="prose",
                        editable=False,
                        max_length=8,
                    ),
                ),
                ("passage", models.PositiveIntegerField(default=0, editable=False)),
                ("version", models.PositiveIntegerField(default=1)),
                ("retired", models.BooleanField(default=False)),
                ("vanished", models.BooleanField(default=False, editable=False)),
                (
                    "wordings",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, editable=False, size=None
                    ),
                ),
                ("embedding", pgvector.django.vector.VectorField()),
                ("embedding_model", models.CharField(max_length=200)),
                (
                    "sketch",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.db.models.functions.comparison.Cast(
                            models.Func("embedding", function="binary_quantize"),
                            pgvector.django.bit.BitField(length=384),
                        ),
                        output_field=pgvector.django.bit.BitField(length=384),
                    ),
                ),
                (
                    "words",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.contrib.postgres.search.SearchVector(
                            "heading", "text", config="english"
                        ),
                        output_field=django.contrib.postgres.search.SearchVectorField(),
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
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="facts",
                        to="knowledge.source",
                    ),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["words"], name="knowledge_f_words_1681d4_gin"
                    ),
                    django.contrib.postgres.indexes.GinIndex(
                        fastupdate=False, fields=["wordings"], name="fact_wordings"
                    ),
                    models.Index(fields=["source", "passage"], name="knowledge_f_source__c2dca5_idx"),
                    models.Index(
                        fields=["embedding_model", "workspace"], name="knowledge_f_embeddi_2020cd_idx"
                    ),
                    models.Index(
                        condition=models.Q(("retired", False)),
                        fields=["workspace", "source"],
                        include=("id", "sketch", "embedding_model"),
                        name="sketches_in_use",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Staged",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "statements",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None),
                ),
                ("vectors", models.BinaryField(default=b"")),
                ("embedding_model", models.CharField(blank=True, max_length=200)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="staged",
                        to="knowledge.import",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("job", "number"), name="one_staged_a_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="Disagreement",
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
                ("settled", models.BooleanField(default=False)),
                (
                    "settled_by",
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
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="knowledge.fact"
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="knowledge.fact"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("first", "second"), name="one_disagreement_a_pair")
                ],
            },
        ),
        migrations.CreateModel(
            name="FactVersion",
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
                ("number", models.PositiveIntegerField()),
                ("text", models.TextField()),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "fact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="knowledge.fact",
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
                    models.UniqueConstraint(fields=("fact", "number"), name="one_version_a_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="Asking",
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
                ("question", models.TextField()),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="askings", to="mail.message"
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
                    "gap",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="askings",
                        to="knowledge.gap",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["workspace", "created_at"], name="knowledge_a_workspa_11e1af_idx")
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("gap", "message"), name="one_asking_a_message")
                ],
            },
        ),
    ]
