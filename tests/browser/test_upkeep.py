import pytest
from playwright.sync_api import expect

from indexer.models import Review, Role
from indexer.services.upkeep.starting import search_for_omissions
from tests.indexer.desk import labels, member
from tests.indexer.upkeep.ports import ports_domain

READING_MS = 450


@pytest.fixture
def listed(visit, run_jobs):
    """The domain, and its list of two lines in a browser."""
    domain = ports_domain()
    manager = member(domain, "anne", Role.MANAGER)
    search_for_omissions(domain, manager)
    run_jobs()
    return domain, visit(manager, "/d/d/upkeep/")


def press(page, key):
    page.wait_for_timeout(READING_MS)
    page.keyboard.press(key)


def test_one_key_adds_or_dismisses_a_line_and_another_takes_that_back(listed, violations):
    domain, page = listed
    first, second = page.locator(".line").all()
    assert violations(page) == []

    press(page, "a")
    expect(first).to_contain_text("Added by anne")
    expect(second).to_be_focused()
    press(page, "x")
    expect(second).to_contain_text("Dismissed by anne")
    assert len(labels(domain, "x") + labels(domain, "y")) == 3
    assert violations(page) == []

    for line in second, first:
        press(page, "u")
        expect(line).to_have_attribute("data-state", "open")
    assert labels(domain, "x") + labels(domain, "y") == ["Vin", "Gaule"]


def test_a_key_pressed_twice_or_a_double_click_decides_one_line(listed):
    _, page = listed
    first, second = page.locator(".line").all()
    # Time stands still, so the second press is too early however slow this machine is.
    page.evaluate("performance.now = () => 1")

    page.keyboard.press("a")
    page.keyboard.press("a")
    expect(second).to_be_focused()
    page.keyboard.press("a")
    second.get_by_role("button", name="Dismiss").click()
    expect(second).to_contain_text("Dismissed by anne")
    second.get_by_role("button", name="Undo").dispatch_event("click", {"detail": 2})

    page.get_by_role("link", name="Added or dismissed").click()
    expect(first).to_contain_text("Dismissed by anne")
    expect(second).to_contain_text("Added by anne")
    assert Review.objects.count() == 1
