"""Drop what release 1 kept of a vocabulary's history, now that it is in the three layers."""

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
    ]
