"""Probable omissions, and the records of new and deprecated concepts."""

from django.urls import path

from indexer.views.upkeep import editions, lists

domain_patterns = [
    path("upkeep/", lists.omissions, name="upkeep"),
    path("upkeep/search/", lists.search, name="find_omissions"),
    path("upkeep/lines/<int:pk>/add/", lists.add, name="add_omission"),
    path("upkeep/lines/<int:pk>/dismiss/", lists.dismiss, name="dismiss_omission"),
    path("upkeep/lines/<int:pk>/undo/", lists.take_back, name="undo_omission"),
    path("upkeep/new/", lists.new_concepts, name="new_concepts"),
    path("upkeep/new/search/", editions.search_for_new, name="find_for_new_concepts"),
    path("upkeep/deprecated/", editions.deprecated, name="deprecated"),
    path("upkeep/deprecated/queue/", editions.queue_all, name="queue_deprecated"),
    path("vocabulary/<int:pk>/find/", editions.search_for_one, name="find_for_keyphrase"),
    path("vocabulary/<int:pk>/queue/", editions.queue_one, name="queue_keyphrase"),
]
