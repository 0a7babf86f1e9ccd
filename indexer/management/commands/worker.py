from argparse import SUPPRESS
from contextlib import suppress
from typing import Any

from django.core.management.base import CommandParser

from indexer.child_processes import stop_with_parent
from indexer.management.base import KeycoCommand
from indexer.management.signals import interrupted
from indexer.tasks import work


class Command(KeycoCommand):
    help = "Run jobs, one at a time, until stopped. Start one worker for each core."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--embedded", action="store_true", help=SUPPRESS)

    def handle(self, *, embedded: bool, **options: Any) -> None:
        with suppress(KeyboardInterrupt):
            if embedded:
                stop_with_parent()
            else:
                self.say("Waiting for jobs.")
            work(interrupted)
