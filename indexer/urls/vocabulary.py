"""The vocabulary, and a manager's decisions."""

from django.urls import path

from indexer.views.vocabulary import browsing, curating

domain_patterns = [
    path("vocabulary/", browsing.vocabulary, name="vocabulary"),
    path("vocabulary/add/", curating.add, name="add_to_vocabulary"),
    path("vocabulary/approve/", curating.approve_several, name="approve_keyphrases"),
    path("vocabulary/offers/", curating.merge_offers, name="merge_offers"),
    path("vocabulary/offers/decide/", curating.decide_offers, name="decide_offers"),
    path("vocabulary/<int:pk>/", browsing.keyphrase, name="keyphrase"),
    path("vocabulary/<int:pk>/rename/", curating.rename, name="rename_keyphrase"),
    path("vocabulary/<int:pk>/merge/", curating.merge, name="merge_keyphrase"),
    path("vocabulary/<int:pk>/deprecate/", curating.deprecate, name="deprecate_keyphrase"),
    path("vocabulary/<int:pk>/exclude/", curating.exclude, name="exclude_keyphrase"),
    path("vocabulary/<int:pk>/approve/", curating.approve, name="approve_keyphrase"),
    path("vocabulary/<int:pk>/forget/", curating.forget, name="forget_label"),
]
