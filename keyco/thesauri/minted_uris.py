"""URIs for phrases that have none, where a format demands one. They are never stored."""

from urllib.parse import quote, unquote

_PREFIX = "urn:keyco:phrase:"


def mint(label: str) -> str:
    """Return the URI that spells a label."""
    return _PREFIX + quote(label, safe="")


def minted_label(uri: str) -> str:
    """Return the label that a minted URI spells, and nothing for any other URI."""
    return unquote(uri.removeprefix(_PREFIX)) if uri.startswith(_PREFIX) else ""
