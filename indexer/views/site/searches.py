"""Actions on the records of a search. Their forms are in `templates/records/actions.html`."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from indexer.forms.search import SearchForm, fingerprint
from indexer.models import Domain
from indexer.views.site.access import DomainRequest, View

SearchAction = Callable[[DomainRequest, Domain, list[int]], HttpResponseBase | None]


def search_action(view: SearchAction) -> View:
    """Give a view the ids of the records that its user was shown. Put it under `domain_view`.

    If the search finds other records by now, the user is shown those and the view is not called.
    A view that returns nothing leads back to the search.
    """

    @require_POST
    @wraps(view)
    def acting(request: DomainRequest, domain: Domain) -> HttpResponseBase:
        query = QueryDict(request.POST.get("search", ""))
        ids = SearchForm(query, domain).record_ids()
        if fingerprint(ids) != request.POST.get("shown"):
            text = ngettext(
                "Nothing was done: the records of this search have changed since you saw them. "
                "It now finds %(number)s record.",
                "Nothing was done: the records of this search have changed since you saw them. "
                "It now finds %(number)s records.",
                len(ids),
            )
            number = number_format(len(ids), force_grouping=True)
            messages.warning(request, text % {"number": number})
        elif response := view(request, domain, ids):
            return response
        return redirect(reverse("records", args=[domain.slug], query=query))

    return acting
