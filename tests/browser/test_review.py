"""The review page, as an indexer uses it."""

import itertools
import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from indexer.models import Review
from tests.browser.review_page import add, address, expect_chosen, ready, row, vertices
from tests.indexer.desk import labels, member
from tests.indexer.factories import make_record
from tests.indexer.vessels import import_vessels


@pytest.fixture
def page(visit, domain, anne):
    return ready(visit(anne, address(domain, "p1")), "p1")


def test_a_signed_in_indexers_new_keyphrase_is_assigned_to_the_next_record(visit, domain, anne):
    anne.set_password("amphora")
    anne.save()
    page = visit(None)
    page.get_by_label("Username").fill("anne")
    page.get_by_label("Password").fill("amphora")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Start indexing").click()
    ready(page, "p1")
    assert {"Amphore", "Commerce"} <= vertices(page).keys()
    extracted = page.locator("#extracted .label").first.inner_text()
    page.get_by_role("button", name="Accept Amphore", exact=True).click()
    page.locator("#extracted [data-give=accepted]").first.click()
    add(page, "Marseille")
    expect_chosen(page, ["Amphore", extracted, "Marseille"])
    page.get_by_role("button", name="Finish and next").click()
    ready(page, "p2")
    expect(page.locator("#assigned")).to_contain_text("Marseille")


def test_five_records_are_indexed_without_the_mouse(visit, domain, anne):
    page = visit(anne, "/d/pottery/queue/")
    expect(page.get_by_role("button", name="Start indexing")).to_be_focused()
    page.keyboard.press("Enter")
    for identifier in ("p1", "p2", "p3", "p4", "p5"):
        shown = ready(page, identifier).locator(".suggestion .label").all_inner_texts()
        # Faster than the server answers: accept, reject, accept by number, add.
        page.keyboard.type("ax3")
        add(page, f"Lot sux {identifier}")
        expect(page.locator(".suggestion").nth(2)).to_be_focused()
        page.keyboard.press("Control+Enter")
        expect(page.locator(".identifier")).not_to_have_text(identifier)
        assert labels(domain, identifier) == [shown[0], shown[2], f"Lot sux {identifier}"]
        assert Review.objects.latest("id").shown[1]["verdict"] == "rejected"


def test_azerty_keys_work_by_place_for_digits_and_by_sign_for_the_rest(page):
    first, second = page.locator(".suggestion .label").all_inner_texts()[:2]
    for key, code in [("a", "KeyQ"), ("é", "Digit2"), ("?", "KeyM")]:
        page.locator(":focus").dispatch_event("keydown", {"key": key, "code": code})
    expect_chosen(page, [first, second])
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()


def test_a_reload_a_skip_and_an_undo_all_keep_the_choices(page, domain):
    add(page, "Vin")
    expect_chosen(page, ["Vin"])
    page.reload()
    expect_chosen(page, ["Vin"])
    page.keyboard.press("s")
    ready(page, "p2").goto(address(domain, "p1"))
    page.keyboard.press("Control+Enter")
    ready(page, "p2")
    assert labels(domain, "p1") == ["Vin"]
    page.keyboard.press("u")
    expect_chosen(ready(page, "p1"), ["Vin"])
    assert labels(domain, "p1") == []


def test_a_failed_request_is_shown_and_retried_with_those_behind_it(page, domain):
    first, second = page.locator(".suggestion .label").all_inner_texts()[:2]
    page.route("**/choose/", lambda route: route.abort())
    page.keyboard.type("12")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("did not answer", use_inner_text=True)
    assert labels(domain, "p1") == []
    page.unroute("**/choose/")
    expect(page.locator("#retry")).to_be_enabled()
    page.keyboard.press("r")
    ready(page, "p2")
    assert labels(domain, "p1") == [first, second]
    page.problems.clear()


def test_a_full_disk_is_named_and_the_click_is_kept(page):
    page.route("**/choose/", lambda route: route.fulfill(status=507))
    page.get_by_role("button", name="Accept Amphore", exact=True).click()
    expect(page.get_by_role("alert")).to_contain_text("disk is full", use_inner_text=True)
    page.unroute("**/choose/")
    page.get_by_role("button", name="Retry").click()
    expect_chosen(page, ["Amphore"])
    page.problems.clear()


def test_an_expired_sign_in_is_shown_and_the_click_is_kept(page, anne):
    anne.set_password("amphora")
    anne.save()
    Session.objects.all().delete()
    page.get_by_role("button", name="Accept Amphore", exact=True).click()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    other = opened.value
    other.get_by_label("Username").fill("anne")
    other.get_by_label("Password").fill("amphora")
    other.keyboard.press("Enter")
    expect(other.get_by_role("heading", name="Domains")).to_be_visible()
    page.get_by_role("button", name="Retry").click()
    expect_chosen(page, ["Amphore"])
    page.problems.clear()


def test_two_indexers_on_one_record_lose_nothing(page, visit, violations, domain):
    other = visit(member(domain, "bruno"))
    other.get_by_role("button", name="Start indexing").click()
    ready(other, "p2").goto(address(domain, "p1"))
    expect(other.get_by_text("anne is working on this record")).to_be_visible()
    add(other, "Four")
    add(page, "Vin")
    page.keyboard.press("Control+Enter")
    ready(page, "p3")
    other.keyboard.press("Control+Enter")
    expect(other.locator("#theirs .chip")).to_have_text(["Vin"])
    expect(other.locator("#mine .chip")).to_have_text(["Four"])
    assert violations(other) == []
    other.get_by_role("button", name="Continue with both").click()
    expect_chosen(other, ["Four", "Vin"])


def test_the_text_the_list_and_the_graph_share_the_focus_and_the_verdicts(page):
    row(page, "Commerce").hover()
    expect(page.locator("#text .lit")).to_have_text(["commerce"])
    drawn = vertices(page)
    assert max(drawn.values(), key=lambda vertex: vertex["borderWidth"])["label"] == "Commerce"
    page.locator("#graph").click(position={axis: drawn["Amphore"][axis] + 10 for axis in "xy"})
    expect_chosen(page, ["Amphore"])
    expect(row(page, "Amphore")).to_have_attribute("data-verdict", "accepted")
    expect(page.locator("#text [data-verdict=accepted]")).to_contain_text(["amphore", "amphore"])
    assert "✓ Amphore" in vertices(page)


def test_words_are_added_by_selecting_rewording_and_completing(page):
    page.evaluate("""() => {
      const abstract = document.querySelector("#text p");
      const walker = document.createTreeWalker(abstract, NodeFilter.SHOW_TEXT);
      while (!walker.nextNode().data.includes("datent"));
      const at = walker.currentNode.data.indexOf("datent");
      getSelection().setBaseAndExtent(walker.currentNode, at + 1, walker.currentNode, at + 4);
    }""")
    page.locator("#text").dispatch_event("mouseup", {"button": 0})
    expect_chosen(page, ["datent"])

    page.keyboard.press("ArrowRight")
    page.keyboard.press("e")
    page.locator("#add").fill("Estampille")
    page.keyboard.press("Enter")
    expect_chosen(page, ["datent", "Estampille"])
    expect(page.locator("#extracted li").first).to_have_attribute("data-verdict", "accepted")

    page.keyboard.type("nfours")
    expect(page.get_by_role("option")).to_have_text([re.compile("Four"), re.compile("fours")])
    # Finishing now would lose the words in the box.
    page.keyboard.press("Control+Enter")
    page.keyboard.press("Enter")
    expect_chosen(page, ["datent", "Estampille", "Four"])

    page.get_by_role("button", name="Remove Four").press("Enter")
    expect_chosen(page, ["datent", "Estampille"])
    expect(page.locator(".suggestion:focus")).to_have_count(1)


def test_enter_adds_a_whole_word_and_not_a_longer_label_that_holds_it(page):
    page.keyboard.type("nÂge")
    expect(page.get_by_role("option", selected=True)).to_contain_text("new keyphrase")
    expect(page.get_by_role("option").first).to_contain_text("Âge du Fer")
    page.keyboard.press("Enter")
    expect_chosen(page, ["Âge"])


def test_markup_stays_text_in_the_text_the_lists_and_the_graph(visit, domain):
    odd = ["<b>x</b>", "C++", "fer (métal", '"><img src=x>', "=1+1", "</script><i>"]
    make_record(domain, "<i>old</i>", " et ".join(odd), "Le bronze coulé.", odd)
    text = make_record(domain, "<i>new</i>", " et ".join(odd), "Le bronze coulé.").plain_title
    assert "<img src=x>" in text
    page = visit(member(domain, "<b>eve</b>"), address(domain, "<i>new</i>"))
    expect(ready(page, "<i>new</i>").locator("h1")).to_have_text(text)
    assert {*odd} <= {*page.locator("#assigned .label").all_inner_texts()} & vertices(page).keys()
    for label in odd:
        add(page, label)
    expect_chosen(page, odd)
    injected = page.locator("body b, body i, main img")
    expect(injected).to_have_count(0)
    page.keyboard.press("Control+Enter")
    ready(page, "p1")
    record = domain.records.get(identifier="<i>new</i>").pk
    for path in ("queue/", "records/", f"records/{record}/"):
        expect(injected).to_have_count(0)
        page.goto(f"/d/pottery/{path}")
        expect(page.locator("main")).to_contain_text(text)
    expect(injected).to_have_count(0)


@pytest.mark.parametrize("locale", ["en", "fr"])
def test_a_full_page_fits_the_window_and_no_label_overlaps(
    visit, domain, anne, locale, monkeypatch, tmp_path
):
    monkeypatch.setattr("indexer.services.review.reasons.THRESHOLDS", (0, 0))
    import_vessels(domain, tmp_path)
    nouns = "lampe monnaie fibule meule statue mosaïque colonne perle hache flèche coupe urne"
    words = nouns.split()
    for some in itertools.combinations(words[::2], 3):
        make_record(domain, title=" et ".join(some), keyphrases=[f"{w} antique" for w in some])
    abstract = " ".join(
        f"La {a} est près de la {b} du dépôt." for a, b in itertools.pairwise(words)
    )
    make_record(domain, "full", "Amphores, céramique et commerce du vin en Gaule", abstract * 2)
    metadata = {"authors": ["Laubenheimer, F."], "year": ["1990"], "classes": ["ddc: 930"]}
    domain.records.filter(identifier="full").update(metadata=metadata)
    page = ready(visit(anne, address(domain, "full"), locale=locale), "full")
    assert page.locator(".suggestion").count() == 15
    for width, height in [(1366, 768), (1920, 1080)]:
        page.set_viewport_size({"width": width, "height": height})
        boxes, frame = list(vertices(page).values()), page.locator("#graph").bounding_box()
        assert len(boxes) >= 15
        for box in boxes:
            assert box["size"] >= 12
            assert 0 <= box["x"] <= frame["width"] - box["width"]
            assert 0 <= box["y"] <= frame["height"] - box["height"]
        for a, b in itertools.permutations(boxes, 2):
            assert not (
                a["x"] <= b["x"] < a["x"] + a["width"] and abs(a["y"] - b["y"]) < a["height"]
            )
        overflowing = page.locator("html, #text, .lists .scroll, .panel-head").evaluate_all(
            """all => all.filter((each) =>
              each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth)"""
        )
        assert overflowing == []


@pytest.mark.parametrize(("scheme", "locale"), [("light", "en"), ("dark", "fr")])
def test_no_page_has_a_serious_accessibility_fault(visit, violations, domain, anne, scheme, locale):
    page = ready(visit(anne, address(domain, "p1"), color_scheme=scheme, locale=locale), "p1")
    page.keyboard.type("axwnc")
    expect(page.get_by_role("option").first).to_be_visible()
    assert violations(page) == []
    for key in "l?":
        page.keyboard.press("Escape")
        page.keyboard.press(key)
        expect(page.get_by_role("dialog")).to_be_visible()
        assert violations(page) == []
    page.keyboard.press("Escape")
    page.keyboard.press("Control+Enter")
    ready(page, "p2")
    record = domain.records.get(identifier="p1").pk
    for path in ("/", "/d/pottery/queue/", "/d/pottery/records/", f"/d/pottery/records/{record}/"):
        page.goto(path)
        assert violations(page) == []
    page.goto("/d/pottery/paste/")
    page.locator("textarea").fill("Des amphores à vin.")
    expect(page.locator("#preview")).to_contain_text("Amphore")
    assert violations(page) == []
