"""The guards on views."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from indexer.models import Domain, Role
from indexer.services.accounts.access import role_in

View = Callable[..., HttpResponseBase]


class UserRequest(HttpRequest):
    """A request that passed the sign-in middleware."""

    user: User


class DomainRequest(UserRequest):
    """A request that passed `domain_view`."""

    domain: Domain
    role: Role


def domain_view(needed: Role) -> Callable[[View], View]:
    """Turn the URL's `slug` into the view's second argument, for members with at least the role.

    An outsider gets the 404 of a domain that does not exist.
    """

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: DomainRequest, slug: str, **arguments: object) -> HttpResponseBase:
            domain = Domain.objects.filter(slug=slug).first()
            if domain is None or (role := role_in(request.user, domain)) is None:
                return _refuse_outsider(request)
            request.domain, request.role = domain, role
            if not role.includes(needed):
                raise PermissionDenied
            return view(request, domain, **arguments)

        return guarded

    return decorate


def _refuse_outsider(request: HttpRequest) -> HttpResponseBase:
    if "HX-Request" not in request.headers:
        raise Http404
    # The page that asks is still open, and trying again would never help.
    messages.warning(request, _("You are no longer a member of that domain, or it was deleted."))
    response = HttpResponseClientRedirect(reverse("home"))
    response.status_code = 404
    return response


def admin_view(view: View) -> View:
    @wraps(view)
    def guarded(request: UserRequest, **arguments: object) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied
        return view(request, **arguments)

    return guarded
