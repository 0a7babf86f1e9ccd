from argparse import ArgumentParser
from typing import Any

from indexer.management.base import KeycoCommand
from indexer.services.domains import find_domain
from indexer.services.suggestions.training import train


class Command(KeycoCommand):
    help = "Refit a domain's ranker. This also happens by itself as the domain grows."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("domain", help="the domain's short name")

    def handle(self, *args: Any, **options: Any) -> None:
        domain = find_domain(options["domain"])
        with self.progress("Training") as progress:
            training = train(domain, progress)
        self.say(f"Trained {domain.slug} on {training.record_count:,} indexed records.")
