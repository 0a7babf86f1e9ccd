"""Every address of the site. Each room's `domain_patterns` are under /d/<slug>/."""

from django.urls import include, path

from indexer.urls import (
    accounts,
    automatic,
    domains,
    jobs,
    quality,
    records,
    review,
    site,
    transfer,
    upkeep,
    vocabulary,
)

_domain_patterns = [
    pattern
    for room in (
        *(review, records, vocabulary, upkeep, transfer),
        *(automatic, quality, jobs, domains, accounts),
    )
    for pattern in room.domain_patterns
]

urlpatterns = [
    path("v1/", include("indexer.api.urls")),
    path("d/<slug:slug>/", include(_domain_patterns)),
    *domains.site_patterns,
    *accounts.site_patterns,
    *site.site_patterns,
]

handler400 = "indexer.views.site.errors.bad_request"
handler403 = "indexer.views.site.errors.forbidden"
handler404 = "indexer.views.site.errors.not_found"
handler500 = "indexer.views.site.errors.server_error"
