"""The site as a WSGI application, with everything loaded that a first request would wait for."""

import logging
import sys

from django.core.handlers.wsgi import WSGIHandler
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import reverse

from indexer.cli import finish_loading, prepare_process

logger = logging.getLogger(__name__)


def _ready_application() -> WSGIHandler:
    prepare_process()
    handler = get_wsgi_application()
    from indexer.services.db.schema import ensure_schema
    from indexer.services.suggestions.live_models import load_models, serving
    from indexer.views.review.graph import warm_up

    ensure_schema()
    try:
        load_models()
    except Exception:
        logger.exception("A domain's model did not load. The rest of the site is served.")
    serving.set()
    warm_up()
    reverse("home")  # Imports every view.
    connection.close()
    finish_loading()
    # After each query a thread waits this long for its turn, perhaps holding SQLite's write lock.
    sys.setswitchinterval(0.001)
    return handler


application = _ready_application()
