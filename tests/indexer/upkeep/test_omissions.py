from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from indexer.models import Draft, Job, Review, Role, StoredOmission
from indexer.services.records.editing import correct_record, delete_record
from indexer.services.review.sending_back import send_back
from indexer.services.suggestions.live_models import domain_model
from indexer.services.upkeep import deciding, finding
from indexer.services.vocabulary import curating
from indexer.views.upkeep import lists
from keyco import KeycoError, Record, suggest
from tests.indexer.desk import Desk, labels
from tests.indexer.factories import make_keyphrase, make_record
from tests.indexer.upkeep.ports import keyphrase, shown

X, Y = ("x", "Amphore"), ("y", "Sépulture")


@pytest.fixture
def search(finish):
    return lambda: finish("/d/d/upkeep/search/")


@pytest.fixture
def line(search, anne):
    """The row that says that x lacks Amphore."""
    search()
    return shown(anne.get("upkeep"))[X].row


def press(desk, action, row, **form):
    url = desk.url(f"{action}_omission", row.pk)
    return desk.client.post(url, form, headers={"HX-Request": "true"}).text


def test_the_list_has_what_records_lack_with_the_text_and_the_reasons(search, anne):
    assert "empty until a manager" in anne.get("upkeep").text
    assert "Records judged: 14. Lines found: 2." in search()

    page = anne.get("upkeep")
    assert set(shown(page)) == {X, Y}
    assert "Les <mark>amphores</mark> du port de Fos" in page.text
    assert "Une <mark>amphore</mark> &lt; 2 m &amp; &lt;3." in page.text
    assert "6 of the 6 other records with “Vin” have it." in page.text


def test_a_keyphrase_that_the_text_does_not_name_comes_with_similar_records(domain, search, anne):
    make_record(domain, "z", "Les amphores du port de Sens", "", ["Amphore"])
    search()

    neighbours = shown(anne.get("upkeep"))["z", "Vin"].neighbours
    assert neighbours
    assert all("Vin" in labels(domain, each.identifier) for each in neighbours)


def test_adding_is_one_review_that_teaches_the_model_however_often_it_is_sent(domain, line, anne):
    def uses():
        with domain_model(domain) as model:
            [number] = model.vocabulary.find([f" {line.keyphrase_id}"])
            assert suggest(model, Record("", "Les amphores")).suggestions
            return model.graph.uses.values[number]

    assert uses() == 6
    for _ in range(2):
        assert "Added by anne" in press(anne, "add", line)

    assert labels(domain, "x") == ["Vin", "Amphore"]
    review = Review.objects.get()
    assert (review.username, review.changes) == ("anne", [("Vin", "kept"), ("Amphore", "added")])
    assert uses() == 7
    assert list(shown(anne.get("upkeep"))) == [Y]
    assert list(shown(anne.get("upkeep", decided=1))) == [X]


@pytest.mark.parametrize(("action", "state"), [("add", "added"), ("dismiss", "dismissed")])
def test_either_decision_can_be_undone_and_leaves_no_draft(domain, line, anne, action, state):
    press(anne, action, line)
    for _ in range(2):
        assert 'data-state="open"' in press(anne, "undo", line, state=state)

    assert labels(domain, "x") == ["Vin"]
    assert not Review.objects.standing().exists()
    assert not Draft.objects.exists()
    assert "Added by anne" in press(anne, "add", line)


def test_an_undo_on_the_records_page_opens_the_line_again(line, anne):
    press(anne, "add", line)
    anne.undo()
    assert X in shown(anne.get("upkeep"))
    assert not shown(anne.get("upkeep", decided=1))


def test_a_second_tab_cannot_overrule_a_decision_that_it_has_not_seen(domain, line, anne, bruno):
    press(anne, "dismiss", line)
    assert "Dismissed by anne" in press(bruno, "add", line)
    assert "Dismissed by anne" in press(bruno, "undo", line, state="added")
    assert labels(domain, "x") == ["Vin"]


def test_only_its_indexer_or_a_manager_undoes_an_addition(domain, line, anne, bruno):
    press(anne, "add", line)
    assert "Only whoever added it" in press(bruno, "undo", line, state="added")
    press(Desk(domain, "chloe", Role.MANAGER), "undo", line, state="added")
    assert labels(domain, "x") == ["Vin"]


def test_a_trainee_cannot_add_past_approval(domain, line):
    trainee = Desk(domain, "theo", Role.TRAINEE)
    assert trainee.post("add_omission", line.pk).status_code == 403
    with pytest.raises(KeycoError, match="approval"):
        deciding.add(domain, line.pk, trainee.user)
    assert labels(domain, "x") == ["Vin"]


def test_adding_keeps_what_a_colleague_has_chosen_since_the_search(domain, line, anne, bruno):
    bruno.index("x", "Gaule")
    press(anne, "add", line)
    assert labels(domain, "x") == ["Vin", "Gaule", "Amphore"]


def rewrite(domain, desk):
    row = domain.records.get(identifier="x")
    correct_record(row, replace(row.as_value(), title="Un pressoir", abstract=""), "bruno")


def reject(domain, desk):
    desk.open("x")
    desk.choose("Amphore", "rejected", keyphrase=keyphrase(domain, "Amphore").pk)
    desk.index("x", "Gaule")


def add_then_remove(domain, desk):
    desk.index("x", "Amphore")
    desk.open("x")
    desk.choose("Amphore", "", keyphrase=keyphrase(domain, "Amphore").pk)
    desk.finish()


CHANGES = {
    "added elsewhere": lambda domain, desk: desk.index("x", "Amphore"),
    "rejected in a review": reject,
    "removed in a review": add_then_remove,
    "rewritten": rewrite,
    "deleted": lambda domain, _: delete_record(domain.records.get(identifier="x")),
    "excluded": lambda domain, _: curating.exclude(keyphrase(domain, "Amphore")),
    "deprecated": lambda domain, _: curating.deprecate(keyphrase(domain, "Amphore"), None),
    "merged into one that it has": lambda domain, _: curating.merge(
        keyphrase(domain, "Amphore"), keyphrase(domain, "Vin")
    ),
    "a synonym of one that it has": lambda domain, _: curating.add_synonym(
        keyphrase(domain, "Vin"), "amphore"
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_line_that_no_longer_holds_is_not_shown_added_or_found_again(
    domain, line, search, anne, bruno, change
):
    CHANGES[change](domain, bruno)
    reviews = Review.objects.count()

    assert X not in shown(anne.get("upkeep"))
    assert "no longer" in press(anne, "add", line)
    assert Review.objects.count() == reviews
    search()
    assert not StoredOmission.objects.filter(record__identifier="x", keyphrase=line.keyphrase)


@pytest.mark.parametrize("taken", ["sent back", "drafted"])
def test_a_record_that_waits_for_a_whole_review_is_not_finished_from_the_list(
    domain, line, anne, bruno, taken
):
    if taken == "sent back":
        send_back(domain, [line.record_id], "manager", "Check it")
    else:
        bruno.open("x")
        bruno.choose("Gaule")

    assert "Review it there" in press(anne, "add", line)
    assert not Review.objects.exists()


def test_the_draft_that_a_referral_leaves_behind_does_not_hold_a_line_up(domain, line, anne, bruno):
    anne.open("x")
    anne.choose("Four")
    anne.post("refer", anne.draft.pk, member=bruno.user.pk)
    bruno.index("x", "Gaule")

    press(bruno, "add", line)
    assert labels(domain, "x") == ["Vin", "Gaule", "Amphore"]
    assert Draft.objects.filter(user=anne.user, record=line.record_id, edited=True).exists()


def test_the_list_does_not_ask_for_a_search_while_the_first_is_under_way(domain, anne):
    domain.jobs.create(kind="find_omissions")
    page = anne.get("upkeep").text
    assert "A search is under way." in page
    assert "until a manager" not in page
    assert "these lines" not in page


def test_a_proposal_is_never_listed(domain, search, anne):
    for town in "Apt", "Gap", "Die":
        make_record(domain, town, f"Un pressoir à {town}")
        anne.index(town, "Pressoir")
    make_record(domain, "z", "Un pressoir à Fos", "", ["Gaule"])
    search()
    assert ("z", "Pressoir") not in shown(anne.get("upkeep"))

    curating.approve(keyphrase(domain, "Pressoir"))
    search()
    assert ("z", "Pressoir") in shown(anne.get("upkeep"))


@pytest.mark.parametrize("passes_on", [curating.merge, curating.deprecate])
def test_a_dismissal_outlasts_a_search_and_follows_its_keyphrase(
    domain, line, search, anne, passes_on
):
    press(anne, "dismiss", line)
    search()
    assert list(shown(anne.get("upkeep"))) == [Y]

    passes_on(line.keyphrase, make_keyphrase(domain, "Amphore romaine"))
    search()
    assert list(shown(anne.get("upkeep"))) == [Y]

    press(anne, "undo", line, state="dismissed")
    search()
    assert ("x", "Amphore romaine") in shown(anne.get("upkeep"))


def test_a_second_run_leaves_the_same_rows_and_a_double_click_starts_one(line, search, as_manager):
    before = list(StoredOmission.objects.order_by("pk").values())
    for _ in range(2):
        as_manager.post("/d/d/upkeep/search/")
    search()

    assert Job.objects.filter(kind="find_omissions").count() == 2
    assert list(StoredOmission.objects.order_by("pk").values()) == before


def test_a_full_list_keeps_the_best_of_every_batch_and_then_gives_the_next(
    search, anne, monkeypatch
):
    search()
    first, second = shown(anne.get("upkeep")).items()
    monkeypatch.setattr(finding, "MAX_LINES", 1)
    monkeypatch.setattr(finding, "_BATCH", 1)

    assert "search again for the next" in search()
    assert list(shown(anne.get("upkeep"))) == [first[0]]
    press(anne, "dismiss", first[1].row)
    search()
    assert list(shown(anne.get("upkeep"))) == [second[0]]


def test_the_next_page_skips_nothing_when_lines_above_are_decided(search, anne, monkeypatch):
    search()
    monkeypatch.setattr(lists, "PAGE_SIZE", 1)
    page = anne.get("upkeep")
    [(first, line)] = shown(page).items()
    press(anne, "add", line.row)

    following = anne.get("upkeep", after=page.context["after"])
    assert {first, *shown(following)} == {X, Y}
    assert following.context["after"] is None


def test_a_page_takes_no_more_queries_for_more_lines(domain, search, anne):
    def queries():
        search()
        with CaptureQueriesContext(connection) as captured:
            lines = shown(anne.get("upkeep"))
        return len(lines), len(captured)

    few = queries()
    for town in "Apt", "Gap":
        make_record(domain, town, f"Les amphores du port de {town}", "", ["Vin"])
    more = queries()
    assert more[0] > few[0]
    assert more[1] == few[1]


def test_a_domain_without_indexed_records_has_an_empty_list(domain, search):
    domain.records.all().delete()
    assert "Records judged: 0. Lines found: 0." in search()
