"""Every address of the site. A domain's pages are under /d/<slug>/."""

from django.urls import include, path

urlpatterns = [
    path("", include("indexer.urls.workbench")),
    path("", include("indexer.urls.catalogue")),
    path("", include("indexer.urls.research")),
    path("", include("indexer.urls.platform")),
    path("v1/", include("indexer.api.urls")),
]
