"""What a request gets when it fails: a page, or under the API's prefix a problem document."""

import sys
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.log import log_response
from django.utils.translation import gettext as _

from indexer.services.db.storage_faults import NO_STORAGE, storage_fault

API_PREFIX = "/v1/"


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if fault := storage_fault(exception):  # A session that can't be saved comes here.
        return _no_storage(request, fault)
    if isinstance(exception, RequestDataTooBig):
        return too_large(request, settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    if isinstance(exception, DisallowedHost):
        detail = _("keyco does not answer at this host name. An admin can set KEYCO_PUBLIC_URL.")
    elif isinstance(exception, TooManyFilesSent):
        detail = _("At most %(count)d files can be sent at once. Put them in a zip archive.")
        detail %= {"count": settings.DATA_UPLOAD_MAX_NUMBER_FILES}
    else:
        detail = _("The request could not be read.")
    return _failure(request, 400, _("Bad request"), detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("Your role does not allow this. A manager or an admin can change it.")
    return _failure(request, 403, _("Not allowed"), detail)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = _("Nothing was changed. Reload the page and try again, with cookies allowed.")
    return _failure(request, 403, _("This form has expired"), detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = _("There is nothing at this address, or it belongs to a domain that is not yours.")
    return _failure(request, 404, _("Not found"), detail)


def wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    response = _failure(request, 405, _("Bad request"), _("The request could not be read."))
    response["Allow"] = allowed
    return response


def too_large(request: HttpRequest, limit: int) -> HttpResponse:
    detail = _("The limit is %(size)d MiB.") % {"size": limit // 2**20}
    return _failure(request, 413, _("The request is too large"), detail)


def _no_storage(request: HttpRequest, fault: str) -> HttpResponse:
    response = _failure(request, 507, _("This could not be saved"), _(NO_STORAGE))
    # Django then logs no traceback for it.
    log_response("%s %s failed: %s", request.method, request.path, fault, response=response)
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if fault := storage_fault(sys.exception()):
        return _no_storage(request, fault)
    detail = _("The error is in the server's log. What you had saved before is safe.")
    return _failure(request, 500, _("Something went wrong"), detail)


def _failure(request: HttpRequest, status: int, title: str, detail: str) -> HttpResponse:
    if request.path.startswith(API_PREFIX):
        problem = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
        return JsonResponse(
            {**problem, "detail": detail}, status=status, content_type="application/problem+json"
        )
    # Without the request, so that the page needs no session and no database.
    context = {"status": status, "title": title, "detail": detail}
    page = render_to_string("error.html", context | {"theme": request.COOKIES.get("theme", "")})
    return HttpResponse(page, status=status)
