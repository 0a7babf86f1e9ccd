"""Searching records, and one record with its history."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from indexer.models import Domain, RecordStatus, Review, Role, StoredRecord
from indexer.services.records.search import Search, find_records, indexers, with_keyphrases
from indexer.services.review.undoing import can_undo, may_undo
from indexer.views.site.access import DomainRequest, domain_view
from keyco.keyphrases import MAX_LABEL_LENGTH

PAGE_LENGTH = 25


class SearchForm(forms.Form):
    text = forms.CharField(
        label=_("Words or id"), required=False, max_length=1000, widget=forms.SearchInput
    )
    keyphrase = forms.CharField(label=_("Keyphrase"), required=False, max_length=MAX_LABEL_LENGTH)
    status = forms.ChoiceField(
        label=_("Status"), required=False, choices=[("", _("any")), *RecordStatus.choices]
    )

    def __init__(self, data: QueryDict, names: list[str]) -> None:
        super().__init__(data)
        self.fields["indexer"] = forms.ChoiceField(
            label=_("Indexer"),
            required=False,
            choices=[("", _("anyone")), *((name, name) for name in names)],
        )


@domain_view(Role.INDEXER)
@require_safe
def records(request: DomainRequest, domain: Domain) -> HttpResponse:
    form = SearchForm(request.GET, indexers(domain))
    ids = find_records(domain, Search(**form.cleaned_data)) if form.is_valid() else []
    page = Paginator(ids, PAGE_LENGTH).get_page(request.GET.get("page"))
    rows = StoredRecord.objects.filter(pk__in=page.object_list).defer("folded").order_by("-id")
    context = {"form": form, "page": page, "records": with_keyphrases(rows)}
    return render(request, "records/records.html", context)


@domain_view(Role.INDEXER)
@require_safe
def record(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    row = get_object_or_404(with_keyphrases(domain.records.all()), pk=pk)
    latest = Review.objects.standing_in(domain).filter(record=row).last()
    if latest:
        latest.record = row
    undoable = latest and may_undo(latest, request.user, request.role) and can_undo(latest)
    context = {
        "record": row,
        "history": row.reviews.select_related("undone_by").order_by("-id"),
        "undoable": latest if undoable else None,
        "draft": row.drafts.filter(user=request.user, edited=True).first(),
    }
    return render(request, "records/record.html", context)
