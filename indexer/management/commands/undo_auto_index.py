from argparse import ArgumentParser
from typing import Any

from indexer.management.base import KeycoCommand
from indexer.services.automatic.undoing import find_run, undo_run
from indexer.services.domains import find_domain


class Command(KeycoCommand):
    help = (
        "Take back an automatic run: its records are pending again. Those that were reviewed "
        "since stay as they are, and so do those that someone is working on."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("domain", help="the domain's short name")
        parser.add_argument(
            "number",
            nargs="?",
            type=int,
            help="as in the run's report (default: the latest that has not been taken back)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        domain = find_domain(options["domain"])
        run = find_run(domain, options["number"])
        with self.progress("Taking back") as progress:
            report = undo_run(run, progress)
        self.stdout.write(f"Run {run.number} is taken back. Pending again: {report.pending:,}.")
        if report.in_hand:
            self.stdout.write(
                f"Still automatic, in someone's hand: {report.in_hand:,}. "
                f"To take those later: keyco undo_auto_index {domain.slug} {run.number}"
            )
        if domain.auto_index:
            self.say("A run follows every import, and may take these records again.")
