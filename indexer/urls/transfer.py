"""Imports and exports."""

from django.urls import path

from indexer.views.transfer import exporting, history, importing

domain_patterns = [
    path("import/", importing.import_page, name="import"),
    path("import/records/", importing.upload_records, name="upload_records"),
    path("import/vocabulary/", importing.upload_vocabulary, name="upload_vocabulary"),
    path("import/<int:pk>/preview/", importing.preview_import, name="preview_import"),
    path("import/<int:pk>/confirm/", importing.confirm_import, name="confirm_import"),
    path("import/reports/<int:number>/", history.report, name="import_report"),
    path("import/reports/<int:number>/undo/", history.undo, name="undo_import"),
    path("export/", exporting.export_page, name="export"),
    path("export/records/", exporting.export_records, name="export_records"),
    path("export/search/", exporting.export_search, name="export_search"),
    path("export/deliver/", exporting.deliver, name="deliver"),
    path("export/deliveries/<int:number>/", exporting.delivery, name="delivery"),
    path("export/vocabulary/", exporting.export_vocabulary, name="export_vocabulary"),
]
