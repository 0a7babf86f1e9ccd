"""The automatic lane."""

from django.urls import path

from indexer.views import automatic

domain_patterns = [
    path("automatic/", automatic.lane, name="automatic"),
    path("automatic/forecast/", automatic.forecast, name="forecast"),
    path("automatic/preview/", automatic.preview, name="preview_run"),
    path("automatic/run/", automatic.run, name="auto_index"),
    path("automatic/after-imports/on/", automatic.switch_on, name="after_imports_on"),
    path("automatic/after-imports/off/", automatic.switch_off, name="after_imports_off"),
    path("automatic/<int:number>/undo/", automatic.undo, name="undo_auto_index"),
]
