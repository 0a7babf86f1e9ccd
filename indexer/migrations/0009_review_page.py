from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("indexer", "0008_codings"),
    ]

    operations = [
        migrations.AddField(
            model_name="draft",
            name="previous",
            field=models.JSONField(default=list),
        ),
    ]
