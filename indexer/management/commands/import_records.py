from argparse import ArgumentParser
from typing import Any

from indexer.management.transfers import ImportCommand, add_read_options, read_options
from indexer.services.transfer.importing import import_records


class Command(ImportCommand):
    help = "Import records. Those with keyphrases become training data; the others join the queue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--pending", action="store_true", help="queue every new record, ignoring its keyphrases"
        )
        add_read_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        report = import_records(
            options["domain"],
            options["paths"],
            read_options(options, options["language"]),
            pending=options["pending"],
            dry_run=options["dry_run"],
            stages=self.progress,
        )
        self.show(report, options["dry_run"])
