"""What the commands that export a domain share: their arguments and the choice of format."""

from argparse import ArgumentParser
from collections.abc import Mapping

from indexer.management.base import STANDARD_OUTPUT
from indexer.management.transfers import TransferCommand
from keyco.formats import Format, format_for


class ExportCommand(TransferCommand):
    formats: Mapping[str, Format]
    reading_suffices = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        writable = ", ".join(name for name, each in self.formats.items() if each.writable)
        parser.add_argument("domain", help="the domain's short name")
        parser.add_argument(
            "--output", default="-", metavar="FILE", help="instead of standard output"
        )
        parser.add_argument(
            "--format", default="", help=f"if the extension does not tell: {writable}"
        )

    def format_of(self, name: str, format: str) -> str:
        """Return the format to write. Standard output takes the first, unless told otherwise."""
        default = next(iter(self.formats)) if name in STANDARD_OUTPUT else ""
        return format_for(name, format or default, self.formats)
