"""Annif's REST API, so that cataloguing tools written for Annif work with keyco."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.openapi.docs import DocsBase

from indexer.api import changes, indexing, languages, projects
from indexer.api.access import BearerToken, TokenAsPassword
from indexer.api.problems import problem, problem_for


class LocalSwagger(DocsBase):
    """Swagger UI from this site's static files. Ninja's own page would load it from a CDN."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: object) -> HttpResponse:
        swagger = {"url": self.get_openapi_url(api, {}), "validatorUrl": None}
        return render(request, "api/api.html", {"title": api.title, "swagger": swagger})


api = NinjaAPI(
    title=projects.TITLE,
    version="v1",
    description="Annif's REST API. A project is a domain. Create a token on your account page.",
    auth=[BearerToken(), TokenAsPassword()],
    docs=LocalSwagger(),
    docs_url="/ui/",
    urls_namespace="api",
)
api.add_router("", projects.router)
api.add_router("", indexing.router)
api.add_router("", changes.router)
api.add_router("", languages.router)
for kind in (Exception, HttpError, ValidationError):
    api.add_exception_handler(kind, problem_for)


def _with_problems(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Reword the refusal of a method, which ninja sends before any exception handler."""

    @csrf_exempt
    def answer(request: HttpRequest, **arguments: str) -> HttpResponse:
        response = view(request, **arguments)
        if response.status_code != 405:
            return response
        refusal = problem(405, f"Use {response['Allow']}.")
        refusal["Allow"] = response["Allow"]
        return refusal

    return answer


@csrf_exempt
def _unknown(request: HttpRequest) -> HttpResponse:
    return problem(404, "There is no such operation. /v1/ui/ lists them.")


_urls = api.urls
for pattern in _urls[0]:
    assert isinstance(pattern, URLPattern)
    pattern.callback = _with_problems(pattern.callback)

urlpatterns = [path("", _urls), re_path("", _unknown)]
