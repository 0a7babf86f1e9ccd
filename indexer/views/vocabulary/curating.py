"""A manager's actions on the vocabulary, one address each."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from indexer.forms.vocabulary import VocabularySearchForm
from indexer.models import Domain, KeyphraseStatus, Role, StoredKeyphrase
from indexer.services.vocabulary import browsing, curating
from indexer.views.site.access import DomainRequest, domain_view
from keyco.errors import KeycoError

CHOICES_SHOWN = 15
OFFERS_SHOWN = 30


@domain_view(Role.MANAGER)
@require_POST
def add(request: DomainRequest, domain: Domain) -> HttpResponse:
    with _reported(request, _("The keyphrase is added.")):
        return _back(curating.add(domain, request.POST.get("label", "")))
    return redirect("vocabulary", domain.slug)


@domain_view(Role.MANAGER)
@require_POST
def rename(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    keyphrase = get_object_or_404(domain.keyphrases, pk=pk)
    with _reported(request, _("The keyphrase is renamed.")):
        curating.rename(keyphrase, request.POST.get("label", ""))
    return _back(keyphrase)


@domain_view(Role.MANAGER)
@require_POST
def approve(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    keyphrase = get_object_or_404(domain.keyphrases, pk=pk)
    with _reported(request, _("The keyphrase is approved.")):
        curating.approve(keyphrase)
    return _back(keyphrase)


@domain_view(Role.MANAGER)
@require_POST
def approve_several(request: DomainRequest, domain: Domain) -> HttpResponse:
    ids = [_number(text) for text in request.POST.getlist("keyphrase")]
    chosen = domain.keyphrases.filter(pk__in=ids, status=KeyphraseStatus.PROPOSED)
    done = ngettext(
        "%(count)d keyphrase is approved.", "%(count)d keyphrases are approved.", len(chosen)
    )
    with _reported(request, done % {"count": len(chosen)}):
        for keyphrase in chosen:
            curating.approve(keyphrase)
    return redirect(reverse("vocabulary", args=[domain.slug], query={"status": "proposed"}))


@domain_view(Role.MANAGER)
@require_POST
def exclude(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    keyphrase = get_object_or_404(domain.keyphrases, pk=pk)
    with _reported(request, _("The keyphrase is no longer suggested.")):
        curating.exclude(keyphrase)
    return _back(keyphrase)


@domain_view(Role.MANAGER)
@require_POST
def forget(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    keyphrase = get_object_or_404(domain.keyphrases, pk=pk)
    with _reported(request, _("The former label is forgotten.")):
        curating.forget(keyphrase, _number(request.POST.get("label", "")))
    return _back(keyphrase)


@domain_view(Role.MANAGER)
def merge(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    keyphrase = get_object_or_404(domain.keyphrases, pk=pk)
    if request.method == "POST":
        with _reported(
            request, _("“%(label)s” is merged into this keyphrase.") % {"label": keyphrase}
        ):
            target = _chosen(domain, request.POST.get("target", ""))
            curating.merge(keyphrase, target)
            return _back(target)
    return _choose(request, keyphrase, "vocabulary/merge.html")


@domain_view(Role.MANAGER)
def deprecate(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    keyphrase = get_object_or_404(domain.keyphrases, pk=pk)
    if request.method == "POST":
        with _reported(request, _("The keyphrase is deprecated.")):
            target = request.POST.get("target")
            curating.deprecate(keyphrase, _chosen(domain, target) if target else None)
            return _back(keyphrase)
    return _choose(request, keyphrase, "vocabulary/deprecate.html")


@domain_view(Role.MANAGER)
def merge_offers(request: DomainRequest, domain: Domain) -> HttpResponse:
    offered = browsing.offered(domain).values_list("pk", flat=True)
    page = Paginator(offered, OFFERS_SHOWN).get_page(request.GET.get("page"))
    context = {"domain": domain, "page": page, "offers": browsing.offers(domain, page)}
    return render(request, "vocabulary/offers.html", context)


@domain_view(Role.MANAGER)
@require_POST
def decide_offers(request: DomainRequest, domain: Domain) -> HttpResponse:
    """Take the form's answers: by a keyphrase's id, another's id or `apart`."""
    answers = {_number(name): request.POST.get(name, "") for name in request.POST}
    with _reported(request, _("Your decisions are applied.")):
        for keyphrase in domain.keyphrases.filter(pk__in=answers).order_by("pk"):
            if (answer := answers[keyphrase.pk]) == "apart":
                curating.keep_apart(keyphrase)
            elif answer:
                curating.merge(keyphrase, _chosen(domain, answer))
    return redirect("merge_offers", domain.slug)


@contextmanager
def _reported(request: HttpRequest, success: str) -> Iterator[None]:
    """Tell the manager that the block succeeded, or else why it was refused."""
    try:
        yield
    except KeycoError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, success)


def _back(keyphrase: StoredKeyphrase) -> HttpResponse:
    return redirect("keyphrase", keyphrase.domain.slug, keyphrase.pk)


def _number(text: str) -> int:
    """Return an id from a form, or one that no row has."""
    return int(text) if text.isdecimal() and len(text) < 18 else 0


def _chosen(domain: Domain, text: str) -> StoredKeyphrase:
    if keyphrase := domain.keyphrases.filter(pk=_number(text)).first():
        return keyphrase
    raise KeycoError(_("Choose another keyphrase of this domain."))


def _choose(request: DomainRequest, keyphrase: StoredKeyphrase, template: str) -> HttpResponse:
    """Show a search for the keyphrase that is to take this one's place."""
    form = VocabularySearchForm({"q": request.GET.get("q", keyphrase.label)})
    found = browsing.search(request.domain, form.query()[0]).exclude(pk=keyphrase.pk)
    context = {
        "domain": request.domain,
        "keyphrase": keyphrase,
        "uses": keyphrase.indexing.count(),
        "form": form,
        "choices": browsing.listed(found[:CHOICES_SHOWN]),
    }
    return render(request, template, context)
