"""Searching records, and each record's page."""

from django.urls import path

from indexer.views import records

domain_patterns = [
    path("records/", records.records, name="records"),
    path("records/<int:pk>/", records.record, name="record"),
]
