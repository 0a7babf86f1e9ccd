from argparse import SUPPRESS
from typing import Any

from django.core.management.base import CommandParser

from indexer.child_processes import stop_with_parent
from indexer.management.base import KeycoCommand
from indexer.services.domains import find_domain
from keyco.errors import KeycoError


class Command(KeycoCommand):
    help = "Bring this machine's cache of a domain's model up to date. Servers do so by themselves."
    reading_suffices = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", metavar="DOMAIN")
        parser.add_argument(
            "--language",
            action="append",
            default=[],
            dest="languages",
            metavar="CODE",
            help="also index the labels for texts in this language",
        )
        parser.add_argument("--embedded", action="store_true", help=SUPPRESS)

    def handle(self, *, slug: str, languages: list[str], embedded: bool, **options: Any) -> None:
        from indexer.services.suggestions.model_loading import refresh_cache
        from keyco.text.languages import analysis_language

        if embedded:
            stop_with_parent()
        if not refresh_cache(find_domain(slug), set(map(analysis_language, languages))):
            raise KeycoError(f"the model of {slug} could not be cached")
