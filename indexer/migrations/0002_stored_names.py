"""Tell the models from the library's values of the same names. No table changes."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("indexer", "0001_initial")]

    operations = [
        operation
        for name in ("Keyphrase", "Record", "Source")
        for operation in (
            migrations.AlterModelTable(name, f"indexer_{name.lower()}"),
            migrations.RenameModel(name, f"Stored{name}"),
        )
    ]
