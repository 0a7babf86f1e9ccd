from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from indexer.management.base import KeycoCommand
from indexer.services.db.backups import restore


class Command(KeycoCommand):
    help = "Load a backup into SQLite or PostgreSQL, whichever it was made from."
    # The database may be the very thing that is broken.
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--replace",
            action="store_true",
            help="replace existing data, after saving it in the data folder's backups/",
        )

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if saved := restore(file, replace=replace):
            self.say(f"The data that was here is saved in {saved}.")
        self.say(f"Restored {file}.")
