from argparse import ArgumentParser
from typing import Any

from indexer.management.imports import ImportCommand
from indexer.management.read_options import add_read_options, read_options
from indexer.services.automatic.after_imports import options_after_import
from indexer.services.transfer.importing import import_records
from indexer.services.transfer.importing.reports import Report


class Command(ImportCommand):
    help = "Import records. Those with keyphrases become training data; the others join the queue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--pending", action="store_true", help="queue every new record, ignoring its keyphrases"
        )
        parser.add_argument(
            "--replace", action="store_true", help="take a different work's text under a known id"
        )
        parser.add_argument(
            "--id-prefix",
            default="",
            metavar="TEXT",
            help="put this before each id, for files with their own numbering",
        )
        add_read_options(parser)

    def run_import(self, options: dict[str, Any]) -> Report:
        report = import_records(
            options["domain"],
            options["paths"],
            read_options(options, options["language"]),
            pending=options["pending"],
            replace=options["replace"],
            id_prefix=options["id_prefix"],
            dry_run=options["dry_run"],
            stages=self.progress,
        )
        if report.number:
            self.say(
                f"To take this import back: keyco undo_import {options['domain']} {report.number}"
            )
        if not options["dry_run"] and (lane := options_after_import(options["domain"])):
            from indexer.management.automatic import run_after_import

            run_after_import(self, options["domain"], **lane)
        return report
