from argparse import ArgumentParser
from typing import Any

from indexer.management.automatic import forecast_table, run_lines
from indexer.management.base import KeycoCommand
from indexer.management.method_options import share
from indexer.models import Domain
from indexer.services.automatic.forecasts import bars_of, current_forecast, make_forecast
from indexer.services.automatic.running import auto_index
from indexer.services.automatic.scheduling import set_after_imports
from indexer.services.domains import find_domain


class Command(KeycoCommand):
    help = (
        "Give each pending record that promises enough its own-length list of approved "
        "keyphrases, and the status automatic. Begin with --dry-run, to choose the bar."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("domain", help="the domain's short name")
        add("--min-f1", type=share, default=0.6, help="the lowest expected F1 (default: 0.6)")
        add(
            "--sample",
            type=share,
            default=0.05,
            help="the share of those records that stays in the queue, as a check (default: 0.05)",
        )
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument(
            "--dry-run",
            action="store_true",
            help="show what each bar reaches in cross-validation, and what this one would take",
        )
        instead.add_argument(
            "--after-imports",
            choices=("on", "off"),
            help="in place of a run now: whether one with these options follows every import",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        domain, dry_run = find_domain(options["domain"]), options["dry_run"]
        min_f1, sample = options["min_f1"], options["sample"]
        if switch := options["after_imports"]:
            set_after_imports(domain, on=switch == "on", min_f1=min_f1, sample=sample)
            self.say(f"Automatic indexing after every import is {switch}.")
            return
        if dry_run:
            self._show_forecast(domain, min_f1)
        with self.progress("Indexing automatically") as progress:
            report = auto_index(
                domain, min_f1=min_f1, sample=sample, dry_run=dry_run, progress=progress
            )
        self.stdout.write("\n".join(run_lines(domain.slug, report)))
        if dry_run:
            self.say("This was a dry run: no record was changed.")
        elif report.forecast_f1 is None:
            self.say("No cross-validation vouches for this bar: --dry-run shows what is known.")

    def _show_forecast(self, domain: Domain, min_f1: float) -> None:
        if not (forecast := current_forecast(domain)):
            with self.progress("Cross-validating") as progress:
                forecast = make_forecast(domain, progress)
        self.stdout.write(f"{forecast_table(bars_of(forecast, min_f1), len(forecast.trials))}\n\n")
