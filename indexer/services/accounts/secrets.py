"""The secrets in tokens and one-time links, of which only a hash is stored."""

import hashlib
import secrets


def new_secret() -> str:
    # Letters and digits survive a URL's password field, a shell and a double click.
    return secrets.token_hex(24)


def digest_of(secret: str) -> str:
    """Hash a secret. It is random and long, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
