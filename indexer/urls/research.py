"""Measuring and tuning a domain."""

from django.urls import path

from indexer.views import quality

urlpatterns = [
    path("d/<slug:slug>/quality/", quality.quality, name="quality"),
    path("d/<slug:slug>/quality/evaluate/", quality.evaluate, name="evaluate"),
    path("d/<slug:slug>/settings/tune/", quality.tune, name="tune"),
]
