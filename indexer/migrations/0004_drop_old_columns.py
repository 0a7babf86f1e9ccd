"""Drop release 1's history of a vocabulary, now in three layers, and require the filled columns."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("indexer", "0003_convert_release_1")]

    operations = [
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
                on_delete=models.RESTRICT, related_name="+", to="indexer.storedkeyphrase"
            ),
        ),
        migrations.AlterField(
            model_name="review",
            name="domain",
            field=models.ForeignKey(
                on_delete=models.CASCADE, related_name="+", to="indexer.domain"
            ),
        ),
    ]
