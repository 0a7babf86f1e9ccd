"""Who is calling, and which projects they may use. A browser's session counts for nothing here."""

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja.errors import HttpError
from ninja.security import HttpBasicAuth, HttpBearer

from indexer.models import Domain
from indexer.services.accounts.access import domain_named
from indexer.services.accounts.tokens import user_for_token


class TokenRequest(HttpRequest):
    """A request that came with a valid token."""

    auth: User


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return user_for_token(token)


class TokenAsPassword(HttpBasicAuth):
    """For clients that can send credentials only inside their base URL. Any user name does."""

    def authenticate(self, request: HttpRequest, username: str, password: str) -> User | None:
        return user_for_token(password)


def find_project(request: TokenRequest, project_id: str) -> Domain:
    """Return one of the caller's domains. Others' domains look as if they did not exist."""
    if domain := domain_named(request.auth, project_id):
        return domain
    raise HttpError(404, f"Project '{project_id}' not found")
