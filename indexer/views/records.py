"""Searching records, and one record: its history, correcting it and deleting it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from indexer.forms.records import CorrectionForm
from indexer.forms.search import SearchForm, fingerprint
from indexer.forms.transfer import SearchExportForm
from indexer.models import Domain, RecordEdit, Review, Role, StoredRecord
from indexer.services.db.trigrams import is_large
from indexer.services.records.editing import correct_record, delete_record
from indexer.services.records.search import with_keyphrases
from indexer.services.review.notices import notices_of
from indexer.services.review.trainees import may_open
from indexer.services.review.undoing import can_undo, may_undo
from indexer.views.site.access import DomainRequest, domain_view
from indexer.views.site.numbers import number
from keyco.errors import KeycoError

PAGE_LENGTH = 25
COUNTED = 250
"""Where a search of a large domain stops, unless it is asked for a later page or for `all`."""


@domain_view(Role.TRAINEE)
@require_safe
def records(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = SearchForm(request.GET, domain)
    asked, limit = max(1, number(request.GET.get("page", ""))), None
    if "all" not in request.GET and is_large(domain):
        limit = max(COUNTED, asked * PAGE_LENGTH) + 1
    ids = form.record_ids(limit)
    page = Paginator(ids, PAGE_LENGTH).get_page(asked)
    rows = StoredRecord.objects.filter(pk__in=page.object_list).defer("folded").order_by("-id")
    context = {
        "form": form,
        "page": page,
        "records": with_keyphrases(rows),
        "more_than": len(ids) - 1 if len(ids) == limit else None,
        "shown": fingerprint(ids),
        "export_form": SearchExportForm(auto_id=False),
    }
    return render(request, "records/records.html", context)


@domain_view(Role.TRAINEE)
@require_safe
def record(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    row = get_object_or_404(with_keyphrases(domain.records.all()), pk=pk)
    latest = Review.objects.latest_of(row)
    if latest:
        latest.record = row
    undoable = latest and may_undo(latest, request.user, request.role) and can_undo(latest)
    notices = notices_of(row)
    context = {
        "record": row,
        "notices": notices,
        "may_open": not notices.waiting or may_open(notices.waiting, request.user, request.role),
        "history": _history(row),
        "undoable": latest if undoable else None,
        "draft": row.drafts.filter(user=request.user, edited=True).first(),
    }
    return render(request, "records/record.html", context)


def _history(row: StoredRecord) -> list[tuple[Review | None, RecordEdit | None]]:
    """Return each review and each edit, newest first."""
    edits = row.edits.filter(before__isnull=False).select_related("record_import")
    edits = edits.defer("record_import__report", "record_import__undo_report")
    reviews = row.reviews.select_related("undone_by").prefetch_related("approved")
    entries: list[tuple[tuple[int, int], Review | None, RecordEdit | None]] = [
        *(((each.pk, 0), each, None) for each in reviews),
        *(((each.last_review, each.pk), None, each) for each in edits),
    ]
    return [(review, edit) for _order, review, edit in sorted(entries, reverse=True)]


@never_cache
@domain_view(Role.MANAGER)
@require_http_methods(["GET", "HEAD", "POST"])
def correct(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    row = get_object_or_404(domain.records, pk=pk)
    form = CorrectionForm(request.POST) if request.method == "POST" else CorrectionForm.of(row)
    stale = False
    if form.is_valid():
        try:
            seen = form.cleaned_data["version"]
            correct_record(row, form.content(row), request.user.get_username(), version=seen)
            messages.success(request, _("The record is saved."))
            return redirect("record", domain.slug, pk)
        except KeycoError:
            stale = True
            form = CorrectionForm(request.POST.dict() | {"version": row.version})
            form.add_error(
                None,
                _(
                    "This record has changed since you opened it, and now reads as above. "
                    "Save again to overwrite that."
                ),
            )
    return render(request, "records/correct.html", {"record": row, "form": form, "stale": stale})


@domain_view(Role.MANAGER)
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    row = get_object_or_404(domain.records, pk=pk)
    if request.method != "POST":
        return render(request, "records/delete.html", {"record": row})
    delete_record(row)
    messages.success(request, _("The record %(id)s is deleted.") % {"id": row.identifier})
    return redirect("records", domain.slug)
