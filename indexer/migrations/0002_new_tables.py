"""Release 2's tables and columns, beside those of release 1 that the next migration reads."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0001_initial"),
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
            model_name="label",
            name="language",
            field=models.TextField(blank=True, default=""),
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
                ("covered", models.ManyToManyField(related_name="+", to="indexer.storedkeyphrase")),
                (
                    "domain",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="indexer.domain",
                    ),
                ),
                (
                    "keyphrase",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="indexer.storedkeyphrase",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="indexer.storedkeyphrase",
                    ),
                ),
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
                (
                    "domain",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conflicts",
                        to="indexer.domain",
                    ),
                ),
                (
                    "keyphrase",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conflicts",
                        to="indexer.storedkeyphrase",
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="conflicts",
                        to="indexer.decision",
                    ),
                ),
            ],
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
                (
                    "domain",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="encoder_training",
                        to="indexer.domain",
                    ),
                ),
            ],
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
                (
                    "domain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to="indexer.domain",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="record_import",
                        to="indexer.job",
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
                (
                    "record",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="indexer.storedrecord",
                    ),
                ),
                (
                    "record_import",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="edits",
                        to="indexer.recordimport",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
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
                (
                    "training",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="label_vectors",
                        to="indexer.encodertraining",
                    ),
                ),
            ],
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
                (
                    "domain",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="thesauri",
                        to="indexer.domain",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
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
                (
                    "domain",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="descriptions",
                        to="indexer.domain",
                    ),
                ),
                (
                    "thesaurus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="descriptions",
                        to="indexer.thesaurus",
                    ),
                ),
            ],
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
        migrations.AddConstraint(
            model_name="recordimport",
            constraint=models.UniqueConstraint(fields=("domain", "number"), name="one_import"),
        ),
        migrations.AddConstraint(
            model_name="recordedit",
            constraint=models.UniqueConstraint(fields=("record", "record_import"), name="one_edit"),
        ),
        migrations.AddConstraint(
            model_name="thesaurus",
            constraint=models.UniqueConstraint(fields=("domain", "name"), name="one_thesaurus"),
        ),
        migrations.AddConstraint(
            model_name="storeddescription",
            constraint=models.UniqueConstraint(fields=("domain", "key"), name="one_description"),
        ),
    ]
