"""What the commands that import files share: their arguments and their report."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from indexer.management.transfers import TransferCommand
from indexer.models import Domain
from indexer.services.transfer.importing.reports import Report, report_lines


class ImportCommand(TransferCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("domain", help="the domain's short name; it is created if new")
        parser.add_argument(
            "paths", nargs="+", type=Path, metavar="path", help="a file, a folder or an archive"
        )
        parser.add_argument(
            "--language", default="", help="a new domain's language, unless the files state it"
        )
        parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")

    def run_import(self, options: dict[str, Any]) -> Report:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        slug, dry_run = options["domain"], options["dry_run"]
        known = Domain.objects.filter(slug=slug).exists()
        report = self.run_import(options)
        if not known:  # Else a slip in the name would go unnoticed.
            self.say(f"{'This would create' if dry_run else 'Created'} the domain {slug}.")
        self.stdout.write("\n".join(report_lines(report)))
        self.stdout.flush()
        if dry_run:
            self.say("This was a dry run: nothing was changed.")
        self.refuse(report.refusals)
