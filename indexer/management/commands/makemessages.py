from django.core.management.base import CommandParser
from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Django's command, set so that the catalogue changes only when a message does."""

    xgettext_options = [*makemessages.Command.xgettext_options, "--keyword=Message"]

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.set_defaults(no_location=True, no_obsolete=True, no_wrap=True)
