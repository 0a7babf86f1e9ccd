"""No choice is lost, and nothing is stored that was not chosen."""

import re

import pytest
from playwright.sync_api import expect

from indexer.models import Review
from indexer.services.vocabulary import curating
from tests.browser.review_page import add, address, expect_chosen, ready, row, vertices
from tests.indexer.desk import Desk, labels, shown_record
from tests.indexer.factories import make_keyphrase, make_record


@pytest.fixture
def open_record(visit, domain, anne):
    return lambda identifier: ready(visit(anne, address(domain, identifier)), identifier)


def another_tab(page, domain, identifier):
    tab = page.context.new_page()
    tab.goto(address(domain, identifier))
    return ready(tab, identifier)


def test_a_page_that_waits_to_finish_takes_no_more_edits(open_record, domain):
    page = open_record("p1")
    first, second, third = page.locator(".suggestion .label").all_inner_texts()[:3]
    page.keyboard.type("12")
    expect_chosen(page, [first, second])
    page.context.set_offline(True)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("takes no more changes")).to_be_visible()
    page.keyboard.press("3")
    row(page, third).locator("[data-give=accepted]").click(force=True)
    expect(row(page, third)).to_have_attribute("data-verdict", "")
    page.context.set_offline(False)
    ready(page, "p2")
    assert labels(domain, "p1") == [first, second]
    page.problems.clear()


def test_an_abandoned_rewording_replaces_nothing(open_record):
    page = open_record("p1")
    phrase = page.locator("#extracted .label").first.inner_text()
    row(page, phrase).locator("[data-give=accepted]").click()
    page.keyboard.press("e")
    expect(page.locator("#rewording")).to_have_text(f"Instead of {phrase}")
    page.locator("#add").fill("")
    row(page, "Commerce").locator(".label").click()
    add(page, "Vin")
    expect_chosen(page, [phrase, "Vin"])


@pytest.mark.parametrize("waiting", [True, False])
def test_a_whole_word_is_not_taken_for_the_start_of_another(open_record, domain, waiting):
    make_keyphrase(domain, "Dépotoir")
    page = open_record("p1")
    page.keyboard.type("ndépôt")
    if waiting:
        expect(page.get_by_role("option").first).to_contain_text("Dépotoir")
    page.keyboard.press("Enter")
    expect_chosen(page, ["dépôt"])
    expect(page.locator("#question")).to_have_count(0)


def test_keyphrases_can_be_typed_one_after_the_other(open_record, domain):
    page = open_record("p1")
    page.keyboard.press("1")
    page.keyboard.press("Control+Enter")
    ready(page, "p2").keyboard.type("nvin\nurne\nsilex\n")
    expect_chosen(page, ["Vin", "urne", "silex"])
    assert Review.objects.count() == 1


def test_a_double_click_leaves_out_an_elided_article(open_record, domain):
    make_record(domain, "elided", "l'anglistique")
    page = open_record("elided")
    page.locator("#text h1").dblclick(position={"x": 50, "y": 10})
    expect_chosen(page, ["anglistique"])


def test_a_triple_click_selects_the_title_and_adds_nothing(open_record, domain):
    make_record(domain, "triple", "Transformation des outils")
    page = open_record("triple")
    page.locator("#text h1").click(click_count=3, position={"x": 50, "y": 10})
    assert page.evaluate("getSelection().toString()").strip() == "Transformation des outils"
    add(page, "Vin")
    expect_chosen(page, ["Vin"])


def test_a_word_that_is_double_clicked_just_before_finishing_is_stored(open_record, domain):
    make_record(domain, "hurried", "Transformation")
    page = open_record("hurried")
    page.locator("#text h1").dblclick(position={"x": 50, "y": 10})
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")
    assert labels(domain, "hurried") == ["Transformation"]


def test_a_topic_that_is_a_synonym_gives_its_keyphrase(open_record, domain):
    curating.add_synonym(domain.keyphrases.get(label="Céramique"), "poterie")
    make_record(domain, "synonym", "La poterie et le vin")
    page = open_record("synonym")
    topic = vertices(page)["poterie"]
    page.locator("#graph").click(position={axis: topic[axis] + 10 for axis in "xy"})
    expect_chosen(page, ["Céramique"])


def test_a_double_click_on_a_companion_adds_it_alone(open_record, domain):
    for number in range(3):
        make_record(domain, title=f"Le verre {number}", keyphrases=[f"Mot{n}" for n in range(12)])
        make_record(domain, title=f"Pièce {number}", keyphrases=["Monnaie", "Argent", "Trésor"])
    make_record(domain, "glass", "Le verre")
    page = open_record("glass")
    # With nothing after it, it would read as the heading of the choices.
    heading = page.locator("#tray").get_by_text("Goes with your choices")
    expect(heading).to_have_count(0)
    add(page, "Monnaie")
    expect_chosen(page, ["Monnaie"])
    expect(heading).to_be_visible()
    companion = page.locator("#companion-1")
    label, box = companion.get_attribute("data-add"), companion.bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + 10)
    # The answer to the first click comes before the second.
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect_chosen(page, ["Monnaie", label])


def test_words_added_offline_show_at_once_and_are_looked_up_later(open_record, domain):
    make_keyphrase(domain, "Sémantique")
    page = open_record("p1")
    page.context.set_offline(True)
    page.keyboard.type("nsemantique\n")
    expect(page.locator("#chosen .label")).to_have_text(["semantique"])
    page.keyboard.press("Control+Enter")
    expect(page.locator("#failure")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_role("button", name="Sémantique", exact=True)).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Control+Enter")
    ready(page, "p2")
    assert labels(domain, "p1") == ["Sémantique"]
    page.problems.clear()


def test_a_save_that_hangs_is_noticed_and_can_be_retried(open_record):
    page = open_record("p1")
    page.route("**/choose/", lambda route: None, times=1)
    page.get_by_role("button", name="Accept Amphore", exact=True).click()
    expect(page.get_by_text("slow to answer")).to_be_visible()
    page.keyboard.press("r")
    expect_chosen(page, ["Amphore"])
    expect(page.locator("#failure")).to_be_hidden()
    page.problems.clear()


def test_finishing_again_after_back_is_one_review_which_undo_takes_back(open_record, domain):
    page = open_record("p1")
    add(page, "Vin")
    page.keyboard.press("Control+Enter")
    ready(page, "p2").go_back()
    ready(page, "p1").keyboard.press("Control+Enter")
    ready(page, "p2")
    assert Review.objects.count() == 1
    page.keyboard.press("u")
    expect_chosen(ready(page, "p1"), ["Vin"])
    assert labels(domain, "p1") == []


def test_a_keyphrase_that_only_the_reopened_record_has_is_shown_as_chosen(open_record, domain):
    make_record(domain, "alone", "Les fibules de Gaule", "Des fibules.", ["Fibule", "Gaule"])
    page = open_record("alone")
    expect(page.locator("#assigned")).to_contain_text("Fibule")
    expect(row(page, "fibules")).to_have_count(0)
    expect(row(page, "Fibule")).to_have_attribute("data-verdict", "accepted")
    page.get_by_role("button", name="Reject Fibule").click()
    expect_chosen(page, ["Gaule"])


def test_continuing_with_both_keeps_each_addition_and_each_removal(open_record, domain):
    page, bruno = open_record("i3"), Desk(domain, "bruno")
    page.get_by_role("button", name="Remove Amphore").click()
    add(page, "Four")
    # The test client would take a template that the server renders meanwhile for its own.
    expect_chosen(page, ["Commerce", "Vin", "Four"])
    bruno.open("i3")
    bruno.choose("Vin", "", keyphrase=domain.keyphrases.get(label="Vin").pk)
    bruno.index("i3", "Gaule")
    page.keyboard.press("Control+Enter")
    page.get_by_role("button", name="Continue with both").click()
    expect_chosen(page, ["Commerce", "Four", "Gaule"])


def test_reopening_a_record_in_another_tab_keeps_the_claim(open_record, domain):
    another_tab(open_record("p1"), domain, "i1")
    assert shown_record(Desk(domain, "bruno").post("start")) == "p2"


def test_an_indexer_whose_claim_has_passed_to_another_is_told(open_record, domain):
    page = open_record("p1")
    another_tab(page, domain, "p3")
    assert shown_record(Desk(domain, "bruno").post("start")) == "p1"
    page.keyboard.press("1")
    expect(page.get_by_text("bruno is working on this record")).to_be_visible()


def test_what_another_tab_chose_is_shown_before_it_is_stored(open_record, domain):
    page = open_record("p1")
    add(page, "Vin")
    expect_chosen(page, ["Vin"])
    tab = another_tab(page, domain, "p1")
    add(tab, "Four")
    expect_chosen(tab, ["Vin", "Four"])
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_have_text(re.compile("changed in another tab"))
    expect_chosen(page, ["Vin", "Four"])
    assert labels(domain, "p1") == []


def test_enter_in_a_pasted_title_goes_to_the_abstract(visit, domain, anne):
    page = visit(anne, "/d/pottery/paste/")
    page.get_by_label("Title").fill("Des amphores")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Abstract")).to_be_focused()
    assert not domain.records.filter(title="Des amphores").exists()
