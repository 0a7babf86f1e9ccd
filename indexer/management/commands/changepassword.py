from django.contrib.auth.management.commands import changepassword

from indexer.management.base import KeycoCommand


class Command(KeycoCommand, changepassword.Command):
    """Django's command, with keyco's one-line errors."""

    help = "Set a user's password."
