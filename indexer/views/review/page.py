"""The review page: one record, its suggestions and its graph."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from indexer.models import Domain, Role, StoredRecord
from indexer.services.review import trainees
from indexer.services.review.drafts import open_draft
from indexer.services.review.notices import notices_of
from indexer.services.review.queue import prepare_next
from indexer.services.review.reasons import Explained, explain, with_details
from indexer.services.review.referring import answers_for, colleagues_for
from indexer.services.suggestions.model_slots import ModelNotReady
from indexer.views.review.graph import ShownGraph, shown_graph
from indexer.views.review.last_review import last_review_context
from indexer.views.review.marks import marked
from indexer.views.review.redirects import queue_order
from indexer.views.review.tray import tray_context
from indexer.views.site.access import DomainRequest, domain_view
from keyco.suggestions import Explanation
from keyco.text.tokens import ELISIONS

METHODS = ("learned", "topiccorank")
NUMBER_KEYS = "1234567890"


@dataclass(frozen=True, slots=True)
class SuggestionRow:
    item: Explained
    number: str
    percent: int
    """The probability, or for a method without one, the share of the list's best score."""
    path: Sequence[str]


@never_cache
@domain_view(Role.TRAINEE)
@require_safe
def review(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    record = get_object_or_404(domain.records.defer("folded"), pk=pk)
    notices = notices_of(record)
    if (waiting := notices.waiting) and not trainees.may_open(waiting, request.user, request.role):
        return redirect("record", domain.slug, pk)
    method = METHODS[request.GET.get("method") == METHODS[1]]
    value = record.as_value()
    try:
        explanation, ready = explain(domain, value, method, more="more" in request.GET), True
    except ModelNotReady:
        explanation, ready = Explanation((), (), (), (), None), False
    reasons = (*explanation.assigned, *explanation.extracted)
    draft = open_draft(record, request.user, method, [each.suggestion for each in reasons])
    if draft.stale:
        return redirect("stale_draft", domain.slug, draft.pk)
    items, graph = with_details(domain, value.text, reasons), shown_graph(explanation)
    rows, split = _rows(items, method, graph), len(explanation.assigned)
    context = {
        "record": record,
        "notices": notices,
        "submitting": trainees.needs_approval(waiting, request.user, request.role),
        "approving": waiting and trainees.may_approve(waiting, request.user, request.role),
        "colleagues": colleagues_for(record, request.user, waiting),
        "answered": answers_for(domain, request.user).count(),
        "method": method,
        "model_ready": ready,
        "rows": rows,
        "assigned": rows[:split],
        "extracted": rows[split:],
        "cutoff": explanation.cutoff,
        "graph": graph,
        "has_thesaurus": domain.thesauri.exists(),
        "elisions": ELISIONS.get(value.language or domain.language, ""),
    }
    context |= _text(record, items, graph) | tray_context(draft) | last_review_context(request)
    response = render(request, "review/review.html", context)
    prepare_next(domain, request.user, queue_order(request), record)
    return response


def _rows(items: Sequence[Explained], method: str, graph: ShownGraph) -> list[SuggestionRow]:
    scores = [max(item.reasons.suggestion.score, 0) for item in items]
    # No suggestion is certain, whatever its probability rounds to.
    whole, most = (1, 99) if method == "learned" else (max(scores, default=0) or 1, 100)
    return [
        SuggestionRow(
            item,
            NUMBER_KEYS[place : place + 1],
            min(round(100 * score / whole), most),
            graph.labels_on_path(item.reasons.vertex),
        )
        for place, (item, score) in enumerate(zip(items, scores, strict=True))
    ]


def _text(record: StoredRecord, items: Sequence[Explained], graph: ShownGraph) -> dict[str, object]:
    listed = {item.key: item.reasons.suggestion.spans for item in items}
    spans = {vertex.key: vertex.spans for vertex in graph.vertices} | listed
    text, title_end = record.as_value().text, len(record.plain_title)
    return {
        "title": marked(text, (0, title_end), spans, listed),
        "abstract": marked(text, (title_end + 1, len(text)), spans, listed),
    }
