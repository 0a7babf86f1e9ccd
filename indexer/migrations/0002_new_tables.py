"""Release 2's tables and columns, beside those of release 1 that the next migration reads."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # The models get names apart from the library's values. Their tables keep theirs.
        *(
            operation
            for name in ("Keyphrase", "Record", "Source")
            for operation in (
                migrations.AlterModelTable(name, f"indexer_{name.lower()}"),
                migrations.RenameModel(name, f"Stored{name}"),
            )
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="assignment",
                        serialize=False,
                        to="indexer.storedrecord",
                    ),
                ),
                ("assigned_by", models.CharField(blank=True, max_length=150)),
                ("assigned_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("referred", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="AutomaticRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("username", models.CharField(blank=True, max_length=150)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("min_f1", models.FloatField()),
                ("sample", models.FloatField()),
                ("forecast_f1", models.FloatField(null=True)),
                ("indexed", models.PositiveIntegerField(default=0)),
                ("sampled", models.PositiveIntegerField(default=0)),
                ("finished", models.BooleanField(default=False)),
                ("undone_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="ChangedRecord",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="changed",
                        serialize=False,
                        to="indexer.storedrecord",
                    ),
                ),
                ("first_changed_at", models.DateTimeField()),
                ("changed_at", models.DateTimeField()),
                ("undelivered", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Conflict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("label", "Label"),
                            ("deprecated", "Deprecated"),
                            ("target", "Target"),
                            ("successor", "Successor"),
                            ("listed", "Listed"),
                            ("split", "Split"),
                        ],
                        max_length=16,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("addition", "Addition"),
                            ("approval", "Approval"),
                            ("rejection", "Rejection"),
                            ("exclusion", "Exclusion"),
                            ("deprecation", "Deprecation"),
                            ("rename", "Rename"),
                            ("synonym", "Synonym"),
                            ("no_synonym", "No Synonym"),
                            ("merge", "Merge"),
                            ("no_merge", "No Merge"),
                            ("type", "Type"),
                            ("branch_type", "Branch Type"),
                            ("collection_type", "Collection Type"),
                            ("confirmation", "Confirmation"),
                        ],
                        max_length=16,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("label", models.TextField(blank=True)),
                ("known", models.JSONField(default=list)),
                ("username", models.CharField(blank=True, max_length=150)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("withdrawn_by", models.CharField(blank=True, max_length=150)),
                ("withdrawn_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="DeliveredRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("identifier", models.CharField(max_length=500)),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(null=True)),
                ("username", models.CharField(blank=True, max_length=150)),
                ("made_at", models.DateTimeField(null=True)),
                ("format", models.CharField(max_length=32)),
                ("extension", models.TextField()),
                ("count", models.PositiveIntegerField(default=0)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("erased", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="DeliveryPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="EncoderTraining",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("probe", models.BinaryField()),
                ("weights", models.BinaryField(default=b"")),
                ("stamp", models.UUIDField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="KeyphraseSummary",
            fields=[
                (
                    "keyphrase",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="summary",
                        serialize=False,
                        to="indexer.storedkeyphrase",
                    ),
                ),
                ("present", models.BooleanField()),
                ("uses", models.IntegerField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("approved", "approved"),
                            ("proposed", "proposed"),
                            ("deprecated", "deprecated"),
                            ("excluded", "excluded"),
                            ("rejected", "rejected"),
                        ],
                        max_length=16,
                    ),
                ),
                ("listed", models.BooleanField()),
                ("in_thesaurus", models.BooleanField()),
                ("unlabelled", models.BooleanField()),
                ("sort_key", models.TextField()),
                ("labels", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="LoadedDemo",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=64, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="NewConcept",
            fields=[
                (
                    "keyphrase",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="indexer.storedkeyphrase",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RecordEdit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("username", models.CharField(blank=True, max_length=150)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("before", models.JSONField(null=True)),
                ("last_review", models.PositiveBigIntegerField(default=0)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="RecordImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("username", models.CharField(blank=True, max_length=150)),
                ("files", models.JSONField(default=list)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished", models.BooleanField(default=False)),
                ("report", models.JSONField(null=True)),
                ("stopped", models.BooleanField(default=False)),
                ("undone_at", models.DateTimeField(null=True)),
                ("undo_report", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Referral",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("chosen", models.JSONField(default=list)),
                ("dismissed", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="SampledRecord",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="sampled",
                        serialize=False,
                        to="indexer.storedrecord",
                    ),
                ),
                ("digest", models.CharField(max_length=24)),
                ("expected_f1", models.FloatField()),
                ("keyphrases", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="SendBack",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("username", models.CharField(blank=True, max_length=150)),
                ("reason", models.JSONField(default=str)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="SentBackRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredDescription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("subject", models.TextField()),
                ("statements", models.TextField()),
                ("former_labels", models.JSONField(default=list)),
                ("missing", models.BooleanField(default=False)),
                ("is_collection", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="StoredForecast",
            fields=[
                (
                    "domain",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="forecast",
                        serialize=False,
                        to="indexer.domain",
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("record_count", models.PositiveIntegerField()),
                ("settings", models.JSONField()),
                ("trials", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredLabelVectors",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("keys", models.BinaryField()),
                ("vectors", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredOmission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "list",
                    models.CharField(
                        choices=[("any", "Any Keyphrase"), ("new", "New Concepts")], max_length=8
                    ),
                ),
                ("score", models.FloatField()),
                ("digest", models.CharField(max_length=24)),
                ("reasons", models.JSONField(default=dict)),
                ("dismissed", models.BooleanField(default=False)),
                ("decided_by", models.CharField(blank=True, max_length=150)),
                ("decided_at", models.DateTimeField(null=True)),
            ],
            options={
                "db_table": "indexer_omission",
            },
        ),
        migrations.CreateModel(
            name="Thesaurus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("named", models.BooleanField(default=False)),
                ("hosts", models.JSONField(default=list)),
                ("schemes", models.JSONField(default=list)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="TraineeReview",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("username", models.CharField(max_length=150)),
                ("finished_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("draft_id", models.UUIDField(unique=True)),
                ("seconds", models.FloatField(default=0)),
                ("shown", models.JSONField(default=list)),
                ("previous", models.JSONField(default=list)),
                ("choices", models.JSONField(default=list)),
                ("changes", models.JSONField(default=list)),
                ("ended_assignment", models.JSONField(null=True)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="label",
            name="indexer_lab_domain__0bc239_idx",
        ),
        migrations.RemoveIndex(
            model_name="storedrecord",
            name="indexer_rec_domain__ad7031_idx",
        ),
        migrations.AddField(
            model_name="domain",
            name="auto_index",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="domain",
            name="auto_min_f1",
            field=models.FloatField(default=0.6),
        ),
        migrations.AddField(
            model_name="domain",
            name="auto_sample",
            field=models.FloatField(default=0.05),
        ),
        migrations.AddField(
            model_name="domain",
            name="changed_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="domain",
            name="encoder",
            field=models.TextField(blank=True, default="", editable=False),
        ),
        migrations.AddField(
            model_name="domain",
            name="thesauri_only",
            field=models.BooleanField(default=False, verbose_name="thesauri only"),
        ),
        migrations.AddField(
            model_name="draft",
            name="previous",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="indexing",
            name="chosen",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="indexer.storedkeyphrase",
            ),
        ),
        migrations.AddField(
            model_name="indexing",
            name="coding",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="indexing",
            name="probability",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="label",
            name="language",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="review",
            name="domain",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="ended_assignment",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="review",
            name="uses_after",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="review",
            name="uses_before",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="coding",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="heading",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="homonyms",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="matches",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="proposed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="redirect",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="redirected",
                to="indexer.storedkeyphrase",
            ),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="scheme",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="spelling",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="successors",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="type",
            field=models.CharField(
                blank=True,
                choices=[
                    ("topic", "topic"),
                    ("place", "place"),
                    ("period", "period"),
                    ("person", "person"),
                    ("organisation", "organisation"),
                    ("event", "event"),
                    ("work", "work"),
                    ("form", "form"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="storedrecord",
            name="folded_source",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="storedrecord",
            name="identified_language",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="storedrecord",
            name="metadata",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="storedsource",
            name="read_as",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="indexing",
            name="keyphrase",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="indexing",
                to="indexer.storedkeyphrase",
            ),
        ),
        migrations.AlterField(
            model_name="label",
            name="kind",
            field=models.CharField(
                choices=[
                    ("preferred", "Preferred"),
                    ("synonym", "Synonym"),
                    ("hidden", "Hidden"),
                    ("former", "Former"),
                    ("translation", "Translation"),
                    ("foreign_synonym", "Foreign Synonym"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="membership",
            name="role",
            field=models.CharField(
                choices=[("trainee", "trainee"), ("indexer", "indexer"), ("manager", "manager")],
                default="indexer",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="relation",
            name="kind",
            field=models.CharField(
                choices=[
                    ("broader", "Broader"),
                    ("narrower", "Narrower"),
                    ("related", "Related"),
                    ("replaced_by", "Replaced By"),
                    ("replaces", "Replaces"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="storedkeyphrase",
            name="status",
            field=models.CharField(
                choices=[
                    ("approved", "approved"),
                    ("proposed", "proposed"),
                    ("deprecated", "deprecated"),
                    ("excluded", "excluded"),
                    ("rejected", "rejected"),
                ],
                default="approved",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="storedkeyphrase",
            name="successor",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="predecessors",
                to="indexer.storedkeyphrase",
            ),
        ),
        migrations.AlterField(
            model_name="storedrecord",
            name="keyphrases",
            field=models.ManyToManyField(
                related_name="records",
                through="indexer.Indexing",
                through_fields=("record", "keyphrase"),
                to="indexer.storedkeyphrase",
            ),
        ),
        migrations.AlterField(
            model_name="storedrecord",
            name="status",
            field=models.CharField(
                choices=[
                    ("pending", "pending"),
                    ("indexed", "indexed"),
                    ("automatic", "automatic"),
                ],
                default="pending",
                max_length=16,
            ),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(fields=["domain", "language"], name="labels_by_language"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["domain", "username", "record"], name="reviews_by_name"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["domain", "user", "id"], name="reviews_by_user"),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(fields=["user", "finished_at"], name="reviews_by_day"),
        ),
        migrations.AddIndex(
            model_name="storedrecord",
            index=models.Index(
                fields=["domain", "status", "expected_f1", "id"], name="records_by_doubt"
            ),
        ),
        migrations.AddIndex(
            model_name="storedrecord",
            index=models.Index(
                fields=["domain", "language", "identified_language"],
                name="indexer_rec_domain__c09247_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="storedrecord",
            index=models.Index(
                fields=[
                    "domain",
                    "id",
                    "created_at",
                    "language",
                    "identified_language",
                    "folded_source",
                ],
                name="records_by_arrival",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="domain",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignments",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="assignments",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="automaticrun",
            name="domain",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="runs",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="automaticrun",
            name="job",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="automatic_run",
                to="indexer.job",
            ),
        ),
        migrations.AddField(
            model_name="indexing",
            name="run",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="indexing",
                to="indexer.automaticrun",
            ),
        ),
        migrations.AddIndex(
            model_name="indexing",
            index=models.Index(
                condition=models.Q(("run__isnull", False)), fields=["run"], name="automatic_uses"
            ),
        ),
        migrations.AddIndex(
            model_name="indexing",
            index=models.Index(
                fields=["keyphrase", "run", "record"], name="indexer_ind_keyphra_d7bdb8_idx"
            ),
        ),
        migrations.AddField(
            model_name="changedrecord",
            name="domain",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="changed_records",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="conflict",
            name="domain",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="conflicts",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="conflict",
            name="keyphrase",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="conflicts",
                to="indexer.storedkeyphrase",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="covered",
            field=models.ManyToManyField(related_name="+", to="indexer.storedkeyphrase"),
        ),
        migrations.AddField(
            model_name="decision",
            name="domain",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="decisions",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="keyphrase",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="decisions",
                to="indexer.storedkeyphrase",
            ),
        ),
        migrations.AddField(
            model_name="decision",
            name="other",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="indexer.storedkeyphrase",
            ),
        ),
        migrations.AddField(
            model_name="conflict",
            name="decision",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="conflicts",
                to="indexer.decision",
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="domain",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deliveries",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="job",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="delivery",
                to="indexer.job",
            ),
        ),
        migrations.AddField(
            model_name="deliveredrecord",
            name="delivery",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="records",
                to="indexer.delivery",
            ),
        ),
        migrations.AddField(
            model_name="deliverypart",
            name="delivery",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="parts",
                to="indexer.delivery",
            ),
        ),
        migrations.AddField(
            model_name="encodertraining",
            name="domain",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="encoder_training",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="keyphrasesummary",
            name="domain",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="newconcept",
            name="domain",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="new_concepts",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="recordedit",
            name="record",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="edits",
                to="indexer.storedrecord",
            ),
        ),
        migrations.AddField(
            model_name="recordimport",
            name="domain",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="recordimport",
            name="job",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="record_import",
                to="indexer.job",
            ),
        ),
        migrations.AddField(
            model_name="recordedit",
            name="record_import",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="edits",
                to="indexer.recordimport",
            ),
        ),
        migrations.AddField(
            model_name="referral",
            name="answer",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="answered",
                to="indexer.review",
            ),
        ),
        migrations.AddField(
            model_name="referral",
            name="record",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="referrals",
                to="indexer.storedrecord",
            ),
        ),
        migrations.AddField(
            model_name="referral",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="referrals",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="referral",
            constraint=models.UniqueConstraint(fields=("record", "user"), name="one_referral"),
        ),
        migrations.AddField(
            model_name="sampledrecord",
            name="run",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sampled_records",
                to="indexer.automaticrun",
            ),
        ),
        migrations.AddField(
            model_name="sendback",
            name="domain",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="send_backs",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="sentbackrecord",
            name="domain",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="indexer.domain"
            ),
        ),
        migrations.AddField(
            model_name="sentbackrecord",
            name="record",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sent_back",
                to="indexer.storedrecord",
            ),
        ),
        migrations.AddField(
            model_name="sentbackrecord",
            name="review",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="sent_back",
                to="indexer.review",
            ),
        ),
        migrations.AddField(
            model_name="sentbackrecord",
            name="send_back",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="records",
                to="indexer.sendback",
            ),
        ),
        migrations.AddField(
            model_name="storeddescription",
            name="domain",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="descriptions",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="storedlabelvectors",
            name="training",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="label_vectors",
                to="indexer.encodertraining",
            ),
        ),
        migrations.AddField(
            model_name="storedomission",
            name="domain",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="omissions",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="storedomission",
            name="keyphrase",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="indexer.storedkeyphrase",
            ),
        ),
        migrations.AddField(
            model_name="storedomission",
            name="record",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="omissions",
                to="indexer.storedrecord",
            ),
        ),
        migrations.AddField(
            model_name="storedomission",
            name="review",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="indexer.review",
            ),
        ),
        migrations.AddField(
            model_name="thesaurus",
            name="domain",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="thesauri",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="storeddescription",
            name="thesaurus",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="descriptions",
                to="indexer.thesaurus",
            ),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="thesaurus",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="indexer.thesaurus",
            ),
        ),
        migrations.AddIndex(
            model_name="storedkeyphrase",
            index=models.Index(fields=["domain", "uri"], name="keyphrases_by_uri"),
        ),
        migrations.AddIndex(
            model_name="storedkeyphrase",
            index=models.Index(fields=["domain", "status"], name="keyphrases_by_status"),
        ),
        migrations.AddField(
            model_name="traineereview",
            name="approval",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="approved",
                to="indexer.review",
            ),
        ),
        migrations.AddField(
            model_name="traineereview",
            name="domain",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="trainee_reviews",
                to="indexer.domain",
            ),
        ),
        migrations.AddField(
            model_name="traineereview",
            name="record",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="trainee_reviews",
                to="indexer.storedrecord",
            ),
        ),
        migrations.AddField(
            model_name="traineereview",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="trainee_reviews",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                fields=["domain", "user", "referred", "record"],
                name="indexer_ass_domain__7322ab_idx",
            ),
        ),
        migrations.AddConstraint(
            model_name="automaticrun",
            constraint=models.UniqueConstraint(fields=("domain", "number"), name="one_run"),
        ),
        migrations.AddIndex(
            model_name="changedrecord",
            index=models.Index(
                fields=["domain", "changed_at", "record"], name="indexer_cha_domain__bc7656_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="changedrecord",
            index=models.Index(
                condition=models.Q(("undelivered", True)),
                fields=["domain", "record"],
                name="undelivered_records",
            ),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(fields=("domain", "number"), name="one_delivery"),
        ),
        migrations.AddIndex(
            model_name="deliveredrecord",
            index=models.Index(fields=["identifier"], name="indexer_del_identif_023d9e_idx"),
        ),
        migrations.AddIndex(
            model_name="deliveredrecord",
            index=models.Index(
                fields=["delivery", "identifier"], name="indexer_del_deliver_e6166c_idx"
            ),
        ),
        migrations.AddIndex(
            model_name="keyphrasesummary",
            index=models.Index(
                condition=models.Q(("present", True)),
                fields=["domain", "-uses", "unlabelled", "sort_key", "keyphrase", "status"],
                name="vocabulary_by_use",
            ),
        ),
        migrations.AddIndex(
            model_name="keyphrasesummary",
            index=models.Index(
                condition=models.Q(("present", True)),
                fields=["domain", "unlabelled", "sort_key", "keyphrase", "status"],
                name="vocabulary_by_label",
            ),
        ),
        migrations.AddIndex(
            model_name="keyphrasesummary",
            index=models.Index(
                condition=models.Q(("present", True)),
                fields=["domain", "keyphrase", "unlabelled", "status"],
                name="vocabulary_by_age",
            ),
        ),
        migrations.AddConstraint(
            model_name="recordimport",
            constraint=models.UniqueConstraint(fields=("domain", "number"), name="one_import"),
        ),
        migrations.AddIndex(
            model_name="recordedit",
            index=models.Index(
                fields=["record_import", "record"], name="indexer_rec_record__594f44_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="recordedit",
            constraint=models.UniqueConstraint(fields=("record", "record_import"), name="one_edit"),
        ),
        migrations.AddIndex(
            model_name="sentbackrecord",
            index=models.Index(
                condition=models.Q(("review", None)),
                fields=["domain", "record", "review"],
                name="sent_back_unreviewed",
            ),
        ),
        migrations.AddIndex(
            model_name="sentbackrecord",
            index=models.Index(
                condition=models.Q(("review__isnull", False)),
                fields=["review"],
                name="sent_back_reviewed",
            ),
        ),
        migrations.AddConstraint(
            model_name="sentbackrecord",
            constraint=models.UniqueConstraint(fields=("send_back", "record"), name="one_sending"),
        ),
        migrations.AddIndex(
            model_name="storedomission",
            index=models.Index(
                fields=["domain", "list", "dismissed", "-score", "id"],
                name="indexer_omi_domain__5c73b3_idx",
            ),
        ),
        migrations.AddIndex(
            model_name="storedomission",
            index=models.Index(
                fields=["domain", "list", "decided_at"], name="indexer_omi_domain__b756e8_idx"
            ),
        ),
        migrations.AddConstraint(
            model_name="storedomission",
            constraint=models.UniqueConstraint(
                fields=("record", "keyphrase", "list"), name="one_omission"
            ),
        ),
        migrations.AddConstraint(
            model_name="thesaurus",
            constraint=models.UniqueConstraint(fields=("domain", "name"), name="one_thesaurus"),
        ),
        migrations.AddIndex(
            model_name="storeddescription",
            index=models.Index(
                condition=models.Q(("is_collection", True)), fields=["domain"], name="collections"
            ),
        ),
        migrations.AddConstraint(
            model_name="storeddescription",
            constraint=models.UniqueConstraint(fields=("domain", "key"), name="one_description"),
        ),
        migrations.AddConstraint(
            model_name="traineereview",
            constraint=models.UniqueConstraint(
                condition=models.Q(("approval", None)),
                fields=("domain", "record"),
                name="one_waiting_review",
            ),
        ),
        migrations.AddConstraint(
            model_name="traineereview",
            constraint=models.UniqueConstraint(
                condition=models.Q(("approval__isnull", False)),
                fields=("approval",),
                name="one_approved_review",
            ),
        ),
    ]
