from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from indexer.management.base import KeycoCommand
from indexer.services.db.backups import back_up


class Command(KeycoCommand):
    help = "Save all data, as it is at one moment, to one file. The site can keep running."
    # An upgrade would need room in the data folder.
    needs_database = False
    reading_suffices = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        back_up(file)
        self.say(f"Saved {file} ({file.stat().st_size / 1e6:,.1f} MB).")
