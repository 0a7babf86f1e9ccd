from argparse import ArgumentParser
from typing import Any

from indexer.management.imports import ImportCommand
from indexer.services.transfer.importing import import_vocabulary
from indexer.services.transfer.importing.reports import Report
from keyco.formats import VOCABULARY_FORMATS, ReadOptions


class Command(ImportCommand):
    help = "Import a thesaurus or a list of keyphrases, new or in a new edition."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--format", default="", help=f"if it is not recognised: {', '.join(VOCABULARY_FORMATS)}"
        )
        parser.add_argument(
            "--thesaurus", default="", metavar="NAME", help="the thesaurus that the files are of"
        )
        parser.add_argument(
            "--complete",
            action="store_true",
            help="the files are the whole thesaurus: deprecate the concepts that they lack",
        )

    def run_import(self, options: dict[str, Any]) -> Report:
        return import_vocabulary(
            options["domain"],
            options["paths"],
            ReadOptions(options["format"], options["language"]),
            thesaurus=options["thesaurus"],
            complete=options["complete"],
            dry_run=options["dry_run"],
            stages=self.progress,
        )
