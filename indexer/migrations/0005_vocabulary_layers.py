"""Store apart what a thesaurus says, what managers decided and what records carry."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from indexer.migrations._release_1_keys import rekey_subdivided
from indexer.migrations._release_1_vocabulary import into_layers


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0004_plain_search_text"),
    ]

    operations = [
        migrations.RunPython(rekey_subdivided),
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
            name="spelling",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="storedkeyphrase",
            name="successors",
            field=models.JSONField(default=list),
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
            model_name="thesaurus",
            constraint=models.UniqueConstraint(fields=("domain", "name"), name="one_thesaurus"),
        ),
        migrations.AddConstraint(
            model_name="storeddescription",
            constraint=models.UniqueConstraint(fields=("domain", "key"), name="one_description"),
        ),
        migrations.RunPython(into_layers),
        migrations.RemoveField(
            model_name="storedkeyphrase",
            name="edition",
        ),
        migrations.RemoveField(
            model_name="storedkeyphrase",
            name="renamed",
        ),
        migrations.RemoveField(
            model_name="storedkeyphrase",
            name="stated_deprecated",
        ),
        migrations.RemoveField(
            model_name="storedkeyphrase",
            name="stated_label",
        ),
        migrations.RemoveField(
            model_name="storedkeyphrase",
            name="stated_successor",
        ),
        migrations.DeleteModel(
            name="LooseLink",
        ),
        migrations.AlterField(
            model_name="indexing",
            name="chosen",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="indexer.storedkeyphrase",
            ),
        ),
    ]
