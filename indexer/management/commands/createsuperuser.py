from django.contrib.auth.management.commands import createsuperuser

from indexer.management.base import KeycoCommand


class Command(KeycoCommand, createsuperuser.Command):
    """Django's command, which this way also works before there is a database."""

    help = "Create an admin, who manages every domain and invites the other users."
