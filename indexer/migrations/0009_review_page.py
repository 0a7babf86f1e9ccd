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
        migrations.AddField(
            model_name="domain",
            name="thesauri_only",
            field=models.BooleanField(default=False, verbose_name="thesauri only"),
        ),
    ]
