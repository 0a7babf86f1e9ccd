"""Records gain their metadata, and imports of records a history that can be undone."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0005_vocabulary_layers"),
    ]

    operations = [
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
        migrations.AddConstraint(
            model_name="recordimport",
            constraint=models.UniqueConstraint(fields=("domain", "number"), name="one_import"),
        ),
        migrations.AddConstraint(
            model_name="recordedit",
            constraint=models.UniqueConstraint(fields=("record", "record_import"), name="one_edit"),
        ),
    ]
