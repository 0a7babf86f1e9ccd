"""Every address of the site. A domain's pages are under /d/<slug>/."""

from django.urls import include, path

urlpatterns = [
    path("", include("indexer.urls.workbench")),
    path("", include("indexer.urls.catalogue")),
    path("", include("indexer.urls.research")),
    path("", include("indexer.urls.platform")),
    path("v1/", include("indexer.api.urls")),
]

handler400 = "indexer.views.errors.bad_request"
handler403 = "indexer.views.errors.forbidden"
handler404 = "indexer.views.errors.not_found"
handler500 = "indexer.views.errors.server_error"
