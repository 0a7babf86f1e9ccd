"""Searching records, and each record's page."""

from django.urls import path

from indexer.views import records

domain_patterns = [
    path("records/", records.records, name="records"),
    path("records/<int:pk>/", records.record, name="record"),
    path("records/<int:pk>/correct/", records.correct, name="correct_record"),
    path("records/<int:pk>/delete/", records.delete, name="delete_record"),
]
