"""The long lists in a job's report, such as an import's refusals."""

import sys

from django.http import HttpRequest

FIRST_LINES = 1000


def lines_shown(request: HttpRequest) -> int:
    """Return how much of each list the page shows. Wording 50,000 lines takes a second."""
    return sys.maxsize if "all" in request.GET else FIRST_LINES
