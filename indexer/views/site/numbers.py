"""Ids that come in a form or a query string."""


def number(text: str) -> int:
    """Return the id, or one that no row has."""
    return int(text) if text.isdecimal() and len(text) < 18 else 0
