"""API tokens."""

from django.contrib.auth.models import User

from indexer.models import Token
from indexer.services.accounts.secrets import digest_of, new_secret

PREFIX_LENGTH = 12


def create_token(user: User, name: str = "") -> str:
    """Return the secret of a new token. It can't be shown again."""
    secret = f"keyco_{new_secret()}"
    Token.objects.create(
        user=user, name=name, digest=digest_of(secret), prefix=secret[:PREFIX_LENGTH]
    )
    return secret


def user_for_token(secret: str) -> User | None:
    # Written out: each API call asks this, and the ORM takes longer to word it than to run it.
    users = User.objects.raw(
        "SELECT u.* FROM auth_user u JOIN indexer_token t ON t.user_id = u.id "
        "WHERE t.digest = %s AND u.is_active",
        [digest_of(secret)],
    )
    return next(iter(users), None)


def revoke_tokens(user: User, prefix: str | None = None) -> int:
    """Revoke the user's token that starts with `prefix`, or all of them; return how many."""
    tokens = Token.objects.filter(user=user)
    if prefix is not None:
        tokens = tokens.filter(prefix=prefix[:PREFIX_LENGTH])
    return tokens.delete()[0]
