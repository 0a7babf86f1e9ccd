"""What a manager's actions share: their target, saying how it went, and where to go next."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from indexer.models import Domain, StoredKeyphrase
from indexer.translation import translated
from indexer.views.site.numbers import number
from keyco.errors import KeycoError

_LISTS = ("conflicts", "decisions")


@contextmanager
def reported(request: HttpRequest, success: str) -> Iterator[None]:
    """Tell the manager that the block succeeded, or else why it was refused."""
    try:
        yield
    except KeycoError as error:
        messages.error(request, translated(error))
    else:
        messages.success(request, success)


def back(request: HttpRequest, keyphrase: StoredKeyphrase) -> HttpResponse:
    """Return to the list that the form was on, or else to the keyphrase's page."""
    if (page := request.POST.get("from")) in _LISTS:
        return redirect(page, keyphrase.domain.slug)
    return redirect("keyphrase", keyphrase.domain.slug, keyphrase.pk)


def chosen(domain: Domain, text: str) -> StoredKeyphrase:
    """Return the keyphrase whose id a form gives."""
    if keyphrase := domain.keyphrases.filter(pk=number(text)).first():
        return keyphrase
    raise KeycoError(_("Choose another keyphrase of this domain."))
