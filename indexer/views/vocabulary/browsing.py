"""Looking through a domain's vocabulary."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from indexer.forms.vocabulary import VocabularySearchForm
from indexer.models import Domain, KeyphraseStatus, Role
from indexer.services.vocabulary import browsing
from indexer.services.vocabulary.keyphrases import vocabulary_of
from indexer.services.vocabulary.matching import FORMER, FORMER_URI, SYNONYM
from indexer.views.site.access import DomainRequest, domain_view

PAGE_SIZE = 50
RECORDS_SHOWN = 8


@domain_view(Role.INDEXER)
def vocabulary(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = VocabularySearchForm(request.GET)
    text, status, order = form.query()
    found = browsing.search(domain, text, status, order)
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "domain": domain,
        "form": form,
        "page": page,
        "rows": browsing.listed(page),
        "filtered": text or status,
        "approving": request.role == Role.MANAGER and status == KeyphraseStatus.PROPOSED,
    }
    if request.role == Role.MANAGER:
        context["proposals"] = vocabulary_of(domain).filter(status=KeyphraseStatus.PROPOSED).count
        context["offers"] = browsing.offered(domain).count
    searching = request.headers.get("HX-Target") == "found"
    return render(request, "vocabulary/vocabulary.html" + ("#found" if searching else ""), context)


@domain_view(Role.INDEXER)
def keyphrase(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    row = get_object_or_404(domain.keyphrases.select_related("successor"), pk=pk)
    labels = list(row.labels.order_by("folded", "pk"))
    context = {
        "domain": domain,
        "keyphrase": row,
        "synonyms": [label for label in labels if label.kind == SYNONYM],
        "former": [label for label in labels if label.kind in (FORMER, FORMER_URI)],
        "links": browsing.related(row),
        "predecessors": row.predecessors.order_by("label", "pk"),
        "neighbours": browsing.neighbours(row),
        "uses": row.indexing.count(),
        "latest": browsing.latest_records(row, RECORDS_SHOWN),
        "offered": browsing.offered(domain).filter(pk=pk).exists,
    }
    return render(request, "vocabulary/keyphrase.html", context)
