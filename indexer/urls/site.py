"""What belongs to no domain and no account."""

from django.contrib.auth.decorators import login_not_required
from django.urls import path, re_path
from django.views.i18n import set_language

from indexer.views.site import health

site_patterns = [
    path("language/", login_not_required(set_language), name="set_language"),
    re_path(r"^health/?$", health.health, name="health"),
]
