"""Fill the new tables and columns. PostgreSQL alters no table in a transaction that wrote to it."""

from django.db import migrations

from indexer.migrations.from_release_1.codings import fill_codings
from indexer.migrations.from_release_1.deliveries import fold_sources, mark_reviewed_records
from indexer.migrations.from_release_1.installation import make_vacuum_due, note_loaded_demos
from indexer.migrations.from_release_1.keys import rekey_subdivided
from indexer.migrations.from_release_1.records import fill_records
from indexer.migrations.from_release_1.reviews import place_reviews
from indexer.migrations.from_release_1.search_text import refold_labels, refold_texts
from indexer.migrations.from_release_1.summaries import fill_summaries
from indexer.migrations.from_release_1.vocabulary import into_layers


class Migration(migrations.Migration):
    dependencies = [("indexer", "0002_new_tables")]

    operations = [
        migrations.RunPython(step, elidable=True)
        for step in (
            note_loaded_demos,
            make_vacuum_due,
            refold_texts,
            refold_labels,
            place_reviews,
            mark_reviewed_records,
            fill_records,
            fold_sources,  # From the metadata that `fill_records` finds.
            # Each of these reads what the one before has written.
            rekey_subdivided,
            into_layers,
            fill_codings,
            fill_summaries,
        )
    ]
