from argparse import ArgumentParser
from typing import Any

from indexer.management.base import KeycoCommand
from indexer.services.domains import find_domain
from indexer.services.transfer.importing import undo_import
from indexer.services.transfer.importing.reports import report_lines


class Command(KeycoCommand):
    help = (
        "Take back an import of records: those that it added go, and those that it changed "
        "return to what they were. Records that were reviewed or changed since stay, and are named."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("domain", help="the domain's short name")
        parser.add_argument(
            "number",
            nargs="?",
            type=int,
            help="as in the import's report (default: the latest that has not been undone)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        report = undo_import(find_domain(options["domain"]), options["number"], self.progress)
        self.stdout.write("\n".join(report_lines(report)))
