"""What every request passes through."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.encoding import escape_uri_path
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from indexer.views.site.errors import API_PREFIX, too_large, wrong_method

logger = logging.getLogger("indexer.requests")

Handler = Callable[[HttpRequest], HttpResponseBase]

# vis-network and Swagger UI style their elements inline. No script may be.
POLICY = (
    "default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)


def content_security_policy(respond: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def request_log(respond: Handler) -> Handler:
    """Log one line for each request. Secrets travel in queries, headers and bodies: not these."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        started = time.perf_counter()
        response = respond(request)
        logger.info(
            "%s %s %s %d %.0f ms",
            request.META.get("REMOTE_ADDR"),
            request.method,
            escape_uri_path(request.path),
            response.status_code,
            1000 * (time.perf_counter() - started),
        )
        return response

    return middleware


def request_limits(respond: Handler) -> Handler:
    """Refuse, before it is parsed, what no view should have to deal with."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            raise BadRequest("PostgreSQL can't hold or look up a NUL character")
        uploading = request.content_type == "multipart/form-data" and request.user.is_authenticated
        limit = settings.MAX_UPLOAD_BYTES if uploading else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > limit:
            return too_large(request, limit)
        return respond(request)

    return middleware


def actions_lead_to_pages(respond: Handler) -> Handler:
    """Answer a GET of an address that only takes forms with the nearest page above it.

    Browsers ask for one after a sign-in, a switch of language, or a restored tab.
    """

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        if response.status_code != 405 or request.path.startswith(API_PREFIX):
            return response
        if request.method != "GET":
            return wrong_method(request, response["Allow"])
        above = (f"{path}/" for path in PurePosixPath(request.path).parents)
        return HttpResponseRedirect(next(filter(is_valid_path, above), "/"), status=303)

    return middleware


class SignInMiddleware(LoginRequiredMiddleware):
    """Put every page behind sign-in. The API checks its own tokens."""

    def process_view(
        self,
        request: HttpRequest,
        view_func: Callable[..., HttpResponseBase],
        view_args: Sequence[object],
        view_kwargs: Mapping[str, object],
    ) -> HttpResponseBase | None:
        if request.path.startswith(API_PREFIX):
            return None
        refusal = super().process_view(request, view_func, tuple(view_args), dict(view_kwargs))
        if refusal and "HX-Request" in request.headers:
            # A redirect would be followed, and the sign-in page swapped in for the fragment.
            return HttpResponse(status=401)
        if refusal and request.method == "POST":
            messages.warning(
                request, _("You were signed out, so that was not done. Sign in, and do it again.")
            )
            return redirect_to_login(_page_of_form(request))
        return refusal


def _page_of_form(request: HttpRequest) -> str:
    page = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(page, request.get_host()):
        return request.get_full_path()
    return urlsplit(page)._replace(scheme="", netloc="").geturl()
