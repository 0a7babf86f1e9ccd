from argparse import ArgumentParser
from typing import Any

from indexer.management.automatic import forecast_line, forecast_table, run_lines
from indexer.management.base import KeycoCommand
from indexer.management.method_options import share
from indexer.models import Domain
from indexer.services.automatic import after_imports
from indexer.services.automatic.forecasts import (
    bars_of,
    current_forecast,
    f1_to_count_on,
    make_forecast,
)
from indexer.services.automatic.running import auto_index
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
        domain = find_domain(options["domain"])
        min_f1, sample = options["min_f1"], options["sample"]
        if options["after_imports"] == "on":
            after_imports.switch_on(domain, min_f1=min_f1, sample=sample)
            self.stdout.write(f"After every import: --min-f1 {min_f1:g} --sample {sample:g}.")
            self.stdout.write(forecast_line(f1_to_count_on(domain, min_f1)))
        elif options["after_imports"] == "off":
            after_imports.switch_off(domain)
            self.stdout.write("No run follows an import.")
        else:
            self._run(domain, min_f1, sample, dry_run=options["dry_run"])

    def _run(self, domain: Domain, min_f1: float, sample: float, *, dry_run: bool) -> None:
        if dry_run:
            self._show_forecast(domain, min_f1)
        with self.progress("Indexing automatically") as progress:
            report = auto_index(
                domain, min_f1=min_f1, sample=sample, dry_run=dry_run, progress=progress
            )
        self.stdout.write("\n".join(run_lines(domain.slug, report)))
        if dry_run:
            self.say("This was a dry run: no record was changed.")

    def _show_forecast(self, domain: Domain, min_f1: float) -> None:
        if not (forecast := current_forecast(domain)):
            with self.progress("Cross-validating") as progress:
                forecast = make_forecast(domain, progress)
        self.stdout.write(f"{forecast_table(bars_of(forecast, min_f1), len(forecast.trials))}\n\n")
