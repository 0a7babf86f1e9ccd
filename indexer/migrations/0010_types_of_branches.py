from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0009_review_page"),
    ]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="covered",
            field=models.ManyToManyField(related_name="+", to="indexer.storedkeyphrase"),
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
                    ("branch_type", "Branch Type"),
                    ("collection_type", "Collection Type"),
                    ("confirmation", "Confirmation"),
                ],
                max_length=16,
            ),
        ),
    ]
