from django.contrib.auth.management.commands import createsuperuser

from indexer.management.base import KeycoCommand
from indexer.services.accounts.invitations import name_refusal


class Command(KeycoCommand, createsuperuser.Command):
    """Django's command, which this way also works before there is a database."""

    help = "Create an admin, who manages every domain and invites the other users."

    def _validate_username(self, username: str, *arguments: str) -> str | None:
        refusal = super()._validate_username(username, *arguments)  # type: ignore[misc]
        return refusal or name_refusal(username)
