"""A keyphrase's labels in other languages than its domain's."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0010_types_of_branches"),
    ]

    operations = [
        migrations.AddField(
            model_name="label",
            name="language",
            field=models.TextField(blank=True, default=""),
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
    ]
