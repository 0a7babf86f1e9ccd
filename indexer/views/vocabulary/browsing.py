"""Looking through a domain's vocabulary."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.vary import vary_on_headers

from indexer.forms.vocabulary import VocabularySearchForm
from indexer.models import KEYPHRASE_TYPES, Domain, KeyphraseStatus, LabelKind, Role
from indexer.services.vocabulary import browsing
from indexer.services.vocabulary.conflicts import conflicts_of, described
from indexer.services.vocabulary.decisions import history_of, sentence_for
from indexer.services.vocabulary.deriving.codings import CODED, coded
from indexer.services.vocabulary.keyphrases import vocabulary_of
from indexer.services.vocabulary.merge_offers import mergeable
from indexer.services.vocabulary.searching import search
from indexer.views.site.access import DomainRequest, domain_view
from keyco.keyphrases import Keyphrase
from keyco.thesauri.minted_uris import mint

PAGE_SIZE = 50
RECORDS_SHOWN = 8
DECISIONS_SHOWN = 50


@vary_on_headers("HX-Target")
@domain_view(Role.TRAINEE)
def vocabulary(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = VocabularySearchForm(request.GET)
    text, status, order = form.query()
    found = search(domain, text, status, order)
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "domain": domain,
        "form": form,
        "page": page,
        "rows": browsing.with_uses(page),
        "filtered": text or status,
        "approving": request.role == Role.MANAGER and status == KeyphraseStatus.PROPOSED,
    }
    if request.role == Role.MANAGER:
        context["proposals"] = vocabulary_of(domain).filter(status=KeyphraseStatus.PROPOSED).count
        context["thesauri"] = domain.thesauri.exclude(name="").exists
        context["conflicts"] = conflicts_of(domain).count
    searching = request.headers.get("HX-Target") == "found"
    return render(request, "vocabulary/vocabulary.html" + ("#found" if searching else ""), context)


@domain_view(Role.TRAINEE)
def keyphrase(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    row = get_object_or_404(domain.keyphrases.select_related("thesaurus"), pk=pk)
    if row.redirect_id:
        return redirect("keyphrase", domain.slug, row.redirect_id)
    labels = list(row.labels.order_by("folded", "pk"))
    heading = coded(Keyphrase(), *(getattr(row, column) for column in CODED))
    context = {
        "domain": domain,
        "keyphrase": row,
        "parts": [(part.text, KEYPHRASE_TYPES[part.role]) for part in heading.parts],
        "types": KEYPHRASE_TYPES,
        "field": heading.marc_field,
        "synonyms": [label for label in labels if label.kind == LabelKind.SYNONYM],
        "former": [label for label in labels if label.kind == LabelKind.FORMER],
        "translations": sorted(
            (label.language, label.text) for label in labels if label.kind == LabelKind.TRANSLATION
        ),
        "links": browsing.related(row),
        "predecessors": row.predecessors.order_by("label", "pk"),
        "neighbours": browsing.neighbours(row),
        **browsing.count_records(row),
        "uri": row.uri or mint(row.label),
        "latest": browsing.latest_records(row, RECORDS_SHOWN),
        "offered": mergeable(domain).filter(pk=pk).exists,
        "conflicts": described(domain, conflicts_of(domain).filter(keyphrase=row)),
        "decisions": [(each, sentence_for(each)) for each in history_of(row)[:DECISIONS_SHOWN]],
    }
    return render(request, "vocabulary/keyphrase.html", context)
