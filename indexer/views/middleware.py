"""What every request passes through."""

from collections.abc import Callable, Mapping, Sequence

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase

API_PREFIX = "/v1/"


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
        return refusal
