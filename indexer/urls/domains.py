"""Listing, creating and setting up domains."""

from django.urls import path

from indexer.views import domains

site_patterns = [
    path("", domains.home, name="home"),
    path("domains/new/", domains.new_domain, name="new_domain"),
]

domain_patterns = [
    path("settings/", domains.domain_settings, name="domain_settings"),
    path("settings/train/", domains.train, name="train"),
    path("settings/encoder/", domains.set_encoder, name="set_encoder"),
    path("settings/delete/", domains.delete_domain, name="delete_domain"),
]
