"""The pages of a server that has no model yet."""

import threading

import pytest
from playwright.sync_api import expect

from indexer.services.suggestions import live_models, model_slots
from tests.browser.review_page import add, address, expect_chosen
from tests.indexer.desk import member, pottery_domain


@pytest.fixture
def built(monkeypatch):
    """Until this is set, the server has no model."""
    event = threading.Event()

    def at_hand(slot, domain, languages, *, wait):
        if not event.is_set():
            raise model_slots.ModelNotReady
        return slot.up_to_date(domain)

    monkeypatch.setattr(model_slots.Slot, "at_hand", at_hand)
    live_models.serving.set()
    yield event
    live_models.serving.clear()


def test_an_indexer_works_and_then_gets_the_suggestions(visit, built, violations):
    domain = pottery_domain()
    anne = member(domain, "anne")
    page, paste = visit(anne, address(domain, "p1")), visit(anne, "/d/pottery/paste/")
    paste.get_by_label("Title").fill("Des amphores de Gaule")
    for each in (page, paste):
        expect(each.get_by_text("Suggestions are on their way.")).to_be_visible()
    add(page, "Commerce")
    expect_chosen(page, ["Commerce"])
    assert violations(page) == []

    built.set()

    expect(paste.get_by_role("cell", name="Amphore", exact=True)).to_be_visible()
    page.get_by_role("link", name="Look again").click()
    expect(page.locator("#assigned")).to_contain_text("Amphore")
    expect_chosen(page, ["Commerce"])
