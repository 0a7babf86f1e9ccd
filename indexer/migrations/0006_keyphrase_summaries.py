"""Give each keyphrase the row that it is searched, counted and sorted by."""

import django.db.models.deletion
from django.db import migrations, models

from indexer.migrations.from_release_1.summaries import fill_summaries


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0005_searches_and_referrals"),
    ]

    operations = [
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
        migrations.RemoveIndex(
            model_name="label",
            name="indexer_lab_domain__0bc239_idx",
        ),
        migrations.AddField(
            model_name="storeddescription",
            name="is_collection",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(fields=["domain", "language"], name="labels_by_language"),
        ),
        migrations.AddIndex(
            model_name="storeddescription",
            index=models.Index(
                condition=models.Q(("is_collection", True)), fields=["domain"], name="collections"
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
            model_name="keyphrasesummary",
            name="domain",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="indexer.domain",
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
        migrations.RunPython(fill_summaries, elidable=True),
    ]
