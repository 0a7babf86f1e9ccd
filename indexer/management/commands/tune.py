from argparse import ArgumentParser
from typing import Any

from indexer.management.base import KeycoCommand
from indexer.services.domains import find_domain
from indexer.services.quality.evaluating import tune_domain


class Command(KeycoCommand):
    help = "Give a domain the two λ with which TopicCoRank does best on its indexed records."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("domain", help="the domain's short name")
        parser.add_argument(
            "--limit", type=int, default=10, help="suggestions per record (default: 10)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        domain = find_domain(options["domain"])
        with self.progress("Tuning") as progress:
            tuning = tune_domain(domain, limit=options["limit"], progress=progress)
        for name, lambdas, f1 in (
            ("Before", tuning.before, tuning.f1_before),
            ("Now", tuning.best, tuning.f1),
        ):
            self.stdout.write(
                f"{name}: λ {lambdas.topics:g} for topics and {lambdas.keyphrases:g} for "
                f"keyphrases; F1 at {tuning.limit} is {100 * f1:.1f} on {tuning.records} records."
            )
