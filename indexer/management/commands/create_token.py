from typing import Any

from django.core.management.base import CommandParser

from indexer.management.base import KeycoCommand
from indexer.services.accounts.invitations import find_user
from indexer.services.accounts.tokens import create_token


class Command(KeycoCommand):
    help = "Print a new API token, which carries the user's rights. It can't be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USERNAME")

    def handle(self, *, username: str, **options: Any) -> None:
        self.stdout.write(create_token(find_user(username)))
