"""The errors that keyco reports to its users."""


class KeycoError(Exception):
    """Something that the user can put right. Its message is one line that names the cause."""
