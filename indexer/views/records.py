"""Searching records, and one record with its history."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from indexer.models import Domain, Record, Role
from indexer.services.reviews import can_undo, standing
from indexer.services.search import Search, find_records, indexers, with_keyphrases
from indexer.views.access import DomainRequest, domain_view
from indexer.views.finishing import may_undo
from keyco.keyphrases import MAX_LABEL_LENGTH

PAGE_LENGTH = 25


class SearchForm(forms.Form):
    text = forms.CharField(
        label=_("Words or id"), required=False, max_length=1000, widget=forms.SearchInput
    )
    keyphrase = forms.CharField(label=_("Keyphrase"), required=False, max_length=MAX_LABEL_LENGTH)
    status = forms.ChoiceField(
        label=_("Status"), required=False, choices=[("", _("any")), *Record.Status.choices]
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
    rows = Record.objects.filter(pk__in=page.object_list).defer("folded").order_by("-id")
    context = {"form": form, "page": page, "records": with_keyphrases(rows)}
    return render(request, "workbench/records.html", context)


@domain_view(Role.INDEXER)
@require_safe
def record(request: DomainRequest, domain: Domain, pk: int) -> HttpResponse:
    row = get_object_or_404(with_keyphrases(domain.records.all()), pk=pk)
    latest = standing(domain).filter(record=row).last()
    if latest:
        latest.record = row
    context = {
        "record": row,
        "history": row.reviews.select_related("undone_by").order_by("-id"),
        "undoable": latest if latest and may_undo(request, latest) and can_undo(latest) else None,
        "draft": row.drafts.filter(user=request.user, edited=True).first(),
    }
    return render(request, "workbench/record.html", context)
