"""What the review page has at hand: the thesaurus, the graph, the citation and the clipboard."""

import itertools

import pytest
from playwright.sync_api import expect

from indexer.models import StoredRecord
from tests.browser.review_page import add, address, expect_chosen, ready, row, vertices
from tests.indexer.desk import member, pottery_domain
from tests.indexer.factories import make_record
from tests.indexer.vessels import import_vessels

SHORT_LAPTOP = {"width": 1366, "height": 650}


@pytest.fixture
def domain(transactional_db, tmp_path):
    domain = pottery_domain()
    import_vessels(domain, tmp_path)
    metadata = {"authors": ["Laubenheimer, F."], "link": ["https://example.org/1"]}
    StoredRecord.objects.filter(identifier="p1").update(metadata=metadata)
    return domain


@pytest.fixture
def open_record(visit, domain):
    anne = member(domain, "anne")

    def open_page(identifier, **options):
        return ready(visit(anne, address(domain, identifier), **options), identifier)

    return open_page


def walk(page, *steps):
    """Press each key, and expect the keyboard on that concept."""
    for key, label in steps:
        page.keyboard.press(key)
        expect(page.locator("#relatives :focus")).to_have_text(label)


@pytest.mark.parametrize(("scheme", "locale"), [("light", "fr"), ("dark", "en")])
def test_the_keys_walk_the_thesaurus_and_take_a_concept(open_record, violations, scheme, locale):
    page = open_record("p1", color_scheme=scheme, locale=locale)
    page.keyboard.press(row(page, "Amphore").get_attribute("data-number"))
    walk(page, ("b", "Amphore"), ("ArrowDown", "Récipient"), ("ArrowRight", "Récipient"))
    expect(page.get_by_text("Grande jarre de stockage.")).to_be_visible()
    walk(page, ("ArrowDown", "Amphore"), ("ArrowDown", "Dolium"), ("a", "Dolium"))
    expect_chosen(page, ["Amphore", "Dolium"])
    assert violations(page) == []
    walk(page, ("ArrowLeft", "Récipient"), ("ArrowDown", "Dressel 1"))
    page.keyboard.press("i")
    expect_chosen(page, ["Dolium", "Dressel 1"])
    expect(row(page, "Amphore")).to_be_focused()
    expect(row(page, "Amphore")).to_have_attribute("data-verdict", "")

    page.locator("#remove-1").focus()
    walk(page, ("b", "Dolium"), ("ArrowDown", "Récipient"))
    page.keyboard.press("i")
    expect_chosen(page, ["Dressel 1", "Récipient"])
    page.keyboard.type("wngau")
    expect(page.get_by_role("option").first).to_be_visible()
    assert violations(page) == []


def test_the_keyboard_returns_to_the_lists_after_a_walk_from_a_choice(open_record):
    page = open_record("p1")
    page.keyboard.press(row(page, "Amphore").get_attribute("data-number"))
    expect_chosen(page, ["Amphore"])
    page.locator("#remove-1").focus()
    walk(page, ("b", "Amphore"), ("ArrowDown", "Récipient"), ("a", "Récipient"))
    expect_chosen(page, ["Amphore", "Récipient"])
    page.keyboard.press("Escape")
    expect(row(page, "Amphore")).to_be_focused()


def test_the_graph_stays_folded_until_it_is_unfolded(open_record, domain):
    page = open_record("p1")
    expect(page.locator("#graph")).to_be_visible()
    page.keyboard.press("f")
    page.goto(address(domain, "p2"))
    expect(ready(page, "p2").locator("#graph")).to_be_hidden()
    page.keyboard.press("f")
    assert "Amphore" in vertices(page)


def test_a_short_window_keeps_the_graph_in_sight_with_each_path_that_is_named(open_record, domain):
    words = ["lampe", "monnaie", "fibule", "meule", "statue", "colonne", "perle", "hache", "urne"]
    for pair in itertools.pairwise(["amphore", *words]):
        make_record(domain, title=" et ".join(pair), keyphrases=[w.title() for w in pair])
    sentences = (
        f"Le {a} romain est loin du {b} gaulois." for a, b in itertools.pairwise("ABCDEFG")
    )
    make_record(domain, "long", "Amphores et commerce du vin", " ".join(sentences) * 15)
    page = open_record("long", viewport=SHORT_LAPTOP)
    page.goto(f"{page.url}?more=1")
    page.keyboard.press("w")
    graph, why = (page.locator(part).bounding_box() for part in ("#graph", "#why"))
    assert graph["height"] >= 200
    assert graph["x"] + graph["width"] <= why["x"]
    drawn = vertices(page).keys()
    paths = page.locator("[data-path] > [lang]:not([hidden])").all_text_contents()
    assert any(path.count("→") > 1 for path in paths)
    assert {label for path in paths for label in path.split(" → ")} <= drawn


def test_the_chosen_keyphrases_are_copied_one_to_a_line(open_record):
    page = open_record("p1", permissions=["clipboard-read"])
    for label in ("gaule", "Épave -- Arles"):
        add(page, label)
    expect_chosen(page, ["Gaule", "Épave -- Arles"])
    page.keyboard.press("y")
    expect(page.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == "Gaule\nÉpave -- Arles"


def test_selecting_an_author_adds_nothing(open_record):
    page = open_record("p1")
    page.get_by_text("Laubenheimer").dblclick(position={"x": 20, "y": 8})
    add(page, "Vin")
    expect_chosen(page, ["Vin"])
