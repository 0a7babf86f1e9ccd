"""Carrying a new token or link from the form that made it to the page that shows it.

A reload of that page so repeats nothing. The secret travels in a cookie, since the server keeps
only its hash.
"""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

_COOKIE = "secret"
_SECONDS = 60


def redirect_with_secret(request: HttpRequest, address: str, secret: str) -> HttpResponse:
    response = redirect(address)
    response.set_signed_cookie(
        _COOKIE,
        secret,
        salt=f"{request.user.pk}{address}",
        max_age=_SECONDS,
        path=address,
        secure=request.is_secure(),
        httponly=True,
        samesite="Strict",
    )
    return response


def show_secret(
    request: HttpRequest, template: str, context: dict[str, object], *, afterwards: str
) -> HttpResponse:
    """Render the page with its `secret` the first time, and from then on lead to `afterwards`."""
    salt = f"{request.user.pk}{request.path}"
    secret = request.get_signed_cookie(_COOKIE, None, salt=salt, max_age=_SECONDS)
    if secret is None:
        messages.info(request, _("A token or a link is shown only once. Yours is still valid."))
        return redirect(afterwards)
    response = render(request, template, context | {"secret": secret})
    response.delete_cookie(_COOKIE, path=request.path, samesite="Strict")
    return response
