"""Changed records, their deliveries, and the filters of the Records page."""

import django.db.models.deletion
from django.db import migrations, models

from indexer.migrations.from_release_1.deliveries import fold_sources, mark_reviewed_records


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0006_team"),
    ]

    operations = [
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
        migrations.AddField(
            model_name="domain",
            name="changed_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="storedrecord",
            name="folded_source",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddIndex(
            model_name="storedrecord",
            index=models.Index(
                fields=["domain", "created_at"], name="indexer_rec_domain__b9ae1a_idx"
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
                fields=["domain", "folded_source"], name="indexer_rec_domain__fbafd4_idx"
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
        migrations.RunPython(fold_sources, elidable=True),
        migrations.RunPython(mark_reviewed_records, elidable=True),
    ]
