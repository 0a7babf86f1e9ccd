"""Measuring and tuning a domain."""

from django.urls import path

from indexer.views import quality

domain_patterns = [
    path("quality/", quality.quality, name="quality"),
    path("quality/evaluate/", quality.evaluate, name="evaluate"),
    path("settings/tune/", quality.tune, name="tune"),
]
