"""Keep what records say of their keyphrases: scheme, type, notation and coded heading."""

from django.db import migrations, models

from indexer.migrations._release_1_codings import fill_codings


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0007_languages_and_metadata"),
    ]

    operations = [
        migrations.AddField(
            model_name="indexing",
            name="coding",
            field=models.TextField(blank=True),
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
            name="scheme",
            field=models.TextField(blank=True),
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
            model_name="storedsource",
            name="read_as",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="decision",
            name="kind",
            field=models.CharField(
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
                    ("confirmation", "Confirmation"),
                ],
                max_length=16,
            ),
        ),
        migrations.RunPython(fill_codings, migrations.RunPython.noop),
    ]
