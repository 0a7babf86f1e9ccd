from argparse import ArgumentParser
from typing import Any

from indexer.management.base import KeycoCommand
from indexer.services.domains import find_domain
from indexer.services.suggestions.live_encoders import fault_of
from indexer.services.suggestions.training import train, train_with_encoder


class Command(KeycoCommand):
    help = "Refit a domain's ranker. This also happens by itself as the domain grows."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("domain", help="the domain's short name")
        parser.add_argument(
            "--encoder",
            metavar="NAME_OR_FOLDER",
            help="a sentence encoder on the Hugging Face hub or in a folder, or `none`; "
            "the domain remembers it",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        domain = find_domain(options["domain"])
        # An encoder counts labels as well as records.
        unit = "texts" if domain.encoder or options["encoder"] else "records"
        with self.progress("Training", unit=unit) as progress:
            if options["encoder"] is None:
                training = train(domain, progress)
            else:
                training = train_with_encoder(domain, options["encoder"], progress)
        used = f", with {domain.encoder}" if domain.encoder and not fault_of(domain) else ""
        self.say(f"Trained {domain.slug} on {training.record_count:,} indexed records{used}.")
