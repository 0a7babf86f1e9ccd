"""A real browser on a live site. Each test also checks the console, and where requests go."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.sessions import session_cookie
from tests.indexer.desk import member, pottery_domain

# Playwright runs an event loop in the tests' thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

LAPTOP = {"width": 1366, "height": 768}
WAIT_MS = 60_000
"""How long an action or an expectation waits for the page. Only a failing test waits so long."""
expect.set_options(timeout=WAIT_MS)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("no Chromium on PATH")
    return {**browser_type_launch_args, "executable_path": path}


@pytest.fixture
def domain(transactional_db):
    return pottery_domain()


@pytest.fixture
def anne(domain):
    return member(domain, "anne")


@pytest.fixture
def visit(browser, live_server, transactional_db):
    """Return `visit(user, path, **context_options)`, which opens a page as that user, or as nobody.

    The test fails if a page logs an error or asks another site for anything. A test that provokes
    an error checks `page.problems`, and clears it.
    """
    pages = []

    def open_page(user, path="/", **options):
        context = browser.new_context(
            **{"base_url": live_server.url, "viewport": LAPTOP, "locale": "en", **options}
        )
        context.set_default_timeout(WAIT_MS)
        if user is not None:
            context.add_cookies([{**session_cookie(user), "url": live_server.url}])
        page = context.new_page()
        pages.append(page)
        _watch(page, live_server.url)
        page.goto(path)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert [problem for page in pages for problem in page.problems] == []


@pytest.fixture(scope="session")
def violations():
    """Return `violations(page)`: what axe-core finds serious or critical on it."""
    axe = Axe()

    def check(page):
        return [
            (violation["id"], [node["html"] for node in violation["nodes"][:3]])
            for violation in axe.run(page).response["violations"]
            if violation["impact"] in {"serious", "critical"}
        ]

    return check


def _watch(page, site):
    page.problems = problems = []
    own = (site, "data:", f"blob:{site}")
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda line: line.type == "error" and problems.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(own) or problems.append(sent.url))
