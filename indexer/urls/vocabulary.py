"""The vocabulary, and a manager's decisions."""

from django.urls import path

from indexer.views.vocabulary import browsing, curating, decisions, merge_offers, types

domain_patterns = [
    path("vocabulary/", browsing.vocabulary, name="vocabulary"),
    path("vocabulary/add/", curating.add, name="add_to_vocabulary"),
    path("vocabulary/approve/", curating.approve_several, name="approve_keyphrases"),
    path("vocabulary/reject/", curating.reject_several, name="reject_keyphrases"),
    path("vocabulary/offers/", merge_offers.offers, name="merge_offers"),
    path("vocabulary/offers/link/", merge_offers.link, name="merge_offers_link"),
    path("vocabulary/offers/decide/", merge_offers.decide, name="decide_offers"),
    path("vocabulary/<int:pk>/", browsing.keyphrase, name="keyphrase"),
    path("vocabulary/<int:pk>/rename/", curating.rename, name="rename_keyphrase"),
    path("vocabulary/<int:pk>/merge/", curating.merge, name="merge_keyphrase"),
    path("vocabulary/<int:pk>/deprecate/", curating.deprecate, name="deprecate_keyphrase"),
    path("vocabulary/<int:pk>/exclude/", curating.exclude, name="exclude_keyphrase"),
    path("vocabulary/<int:pk>/approve/", curating.approve, name="approve_keyphrase"),
    path("vocabulary/<int:pk>/reject/", curating.reject, name="reject_keyphrase"),
    path("vocabulary/<int:pk>/synonyms/add/", curating.add_synonym, name="add_synonym"),
    path("vocabulary/<int:pk>/synonyms/remove/", curating.remove_synonym, name="remove_synonym"),
    path("vocabulary/<int:pk>/type/", types.set_type, name="set_type"),
    path("vocabulary/collections/", types.collections, name="collections"),
    path("vocabulary/collections/type/", types.set_collection_type, name="set_collection_type"),
    path("vocabulary/decisions/", decisions.history, name="decisions"),
    path("vocabulary/decisions/<int:pk>/withdraw/", decisions.withdraw, name="withdraw_decision"),
    path("vocabulary/conflicts/", decisions.open_conflicts, name="conflicts"),
    path("vocabulary/decisions/<int:pk>/confirm/", decisions.confirm, name="confirm_decision"),
    path("vocabulary/decisions/<int:pk>/reverse/", decisions.reverse_merge, name="reverse_merge"),
]
