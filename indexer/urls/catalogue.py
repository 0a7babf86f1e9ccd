"""Domains, their vocabularies, and getting data in and out."""

from django.urls import URLPattern, URLResolver, include, path

from indexer.views import curation, domains, exports, imports, vocabulary

keyphrase_patterns = [
    path("", vocabulary.keyphrase, name="keyphrase"),
    path("rename/", curation.rename, name="rename_keyphrase"),
    path("merge/", curation.merge, name="merge_keyphrase"),
    path("deprecate/", curation.deprecate, name="deprecate_keyphrase"),
    path("exclude/", curation.exclude, name="exclude_keyphrase"),
    path("approve/", curation.approve, name="approve_keyphrase"),
    path("forget/", curation.forget, name="forget_label"),
]

domain_patterns: list[URLPattern | URLResolver] = [
    path("vocabulary/", vocabulary.vocabulary, name="vocabulary"),
    path("vocabulary/add/", curation.add, name="add_to_vocabulary"),
    path("vocabulary/approve/", curation.approve_several, name="approve_keyphrases"),
    path("vocabulary/offers/", curation.merge_offers, name="merge_offers"),
    path("vocabulary/offers/decide/", curation.decide_offers, name="decide_offers"),
    path("vocabulary/<int:pk>/", include(keyphrase_patterns)),
    path("import/", imports.import_page, name="import"),
    path("import/records/", imports.upload_records, name="upload_records"),
    path("import/vocabulary/", imports.upload_vocabulary, name="upload_vocabulary"),
    path("import/<int:pk>/preview/", imports.preview_import, name="preview_import"),
    path("import/<int:pk>/confirm/", imports.confirm_import, name="confirm_import"),
    path("export/", exports.export_page, name="export"),
    path("export/records/", exports.export_records, name="export_records"),
    path("export/vocabulary/", exports.export_vocabulary, name="export_vocabulary"),
    path("settings/", domains.domain_settings, name="domain_settings"),
    path("settings/train/", domains.train, name="train"),
    path("settings/delete/", domains.delete_domain, name="delete_domain"),
]

urlpatterns = [
    path("domains/new/", domains.new_domain, name="new_domain"),
    path("d/<slug:slug>/", include(domain_patterns)),
]
