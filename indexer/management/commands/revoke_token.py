from typing import Any

from django.core.management.base import CommandParser

from indexer.management.base import KeycoCommand
from indexer.services.accounts.invitations import find_user
from indexer.services.accounts.tokens import PREFIX_LENGTH, revoke_tokens
from keyco.errors import KeycoError


class Command(KeycoCommand):
    help = "Revoke one of a user's API tokens, or all of them."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USERNAME")
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument(
            "token",
            nargs="?",
            metavar="TOKEN",
            help=f"the token, or its first {PREFIX_LENGTH} characters",
        )
        which.add_argument("--all", action="store_true", help="every token of the user")

    def handle(self, *, username: str, token: str | None, **options: Any) -> None:
        user = find_user(username)
        count = revoke_tokens(user, token)
        if token is not None and not count:
            prefixes = ", ".join(user.tokens.values_list("prefix", flat=True)) or "none"
            raise KeycoError(f"{username} has no such token; theirs are: {prefixes}")
        self.say(f"Tokens revoked: {count}.")
