"""A domain's sentence encoder, and what it has worked out."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0011_label_languages"),
    ]

    operations = [
        migrations.AddField(
            model_name="domain",
            name="encoder",
            field=models.TextField(blank=True, default="", editable=False),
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
    ]
