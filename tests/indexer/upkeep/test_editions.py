import pytest

from indexer.models import Job, RecordStatus
from indexer.services.records.queued import queue_length
from indexer.services.upkeep import finding
from indexer.services.vocabulary import curating
from tests.indexer.desk import labels
from tests.indexer.factories import make_keyphrase, make_record
from tests.indexer.upkeep.ports import TOWNS, keyphrase, shown

FIRST = {"amphora": "Amphore", "tomb": "Sépulture", "wine": "Vin"}
SECOND = {
    "amphora": "Amphore",
    "wine": "Vin",
    "tomb": "Sépulture; owl:deprecated true; dct:isReplacedBy :burial, :cremation",
    "burial": 'Inhumation; skos:altLabel "Sépulture"@fr',
    "cremation": 'Crémation; skos:altLabel "Bûcher"@fr',
    "harbour": 'Havre; skos:altLabel "Mouillage"@fr',
}


@pytest.fixture
def edition(domain, keyco, thesaurus, untrained):
    """The report of an edition that splits Sépulture, and adds Havre."""
    make_record(domain, "pyre", "Le bûcher de Fos", "Deux bûchers y sont fouillés.", ["Sépulture"])
    make_record(domain, "bay", "Un mouillage antique", "Le mouillage est abrité.", ["Gaule"])
    assert "Upkeep" not in keyco("import_vocabulary", "d", thesaurus(**FIRST)).out
    return keyco("import_vocabulary", "d", thesaurus(**SECOND)).out


def test_the_commands_report_says_where_to_go(edition, anne):
    assert "Deprecated concepts whose records can be queued on the Upkeep page: 1" in edition
    assert "New concepts whose records can be found on the Upkeep page: 3" in edition
    named = anne.get("new_concepts").context["named"]
    assert {each.label for each in named} == {"Inhumation", "Crémation", "Havre"}


def test_the_pages_report_links_to_both(domain, keyco, thesaurus, untrained, finish):
    keyco("import_vocabulary", "d", thesaurus(**FIRST))
    with thesaurus(**SECOND).open("rb") as file:
        finish("/d/d/import/vocabulary/", uploads=file)
    assert not domain.new_concepts.exists()
    report = finish(f"/d/d/import/{Job.objects.latest('pk').pk}/confirm/")

    assert 'href="/d/d/upkeep/deprecated/"' in report
    assert 'href="/d/d/upkeep/new/"' in report


@pytest.mark.parametrize("address", ["upkeep/deprecated/queue/", "vocabulary/{}/queue/"])
def test_a_split_concepts_records_are_queued_once_and_stay_indexed(
    domain, edition, as_manager, anne, address
):
    for _ in range(2):
        url = "/d/d/" + address.format(keyphrase(domain, "Sépulture").pk)
        page = as_manager.post(url, follow=True)
        assert "7 records with a deprecated keyphrase are in the queue." in page.text

    assert queue_length(domain) == 7
    assert not domain.records.exclude(status=RecordStatus.INDEXED).exists()
    [row] = anne.get("deprecated").context["rows"]
    assert (row.records, row.queued) == (7, 7)
    assert (
        "“Sépulture” is deprecated. Use instead: Crémation, Inhumation." in anne.open("pyre").text
    )


def test_the_review_page_marks_a_deprecated_choice_and_swaps_it_for_a_successor(
    domain, edition, anne
):
    page = anne.open("pyre")
    offers = {str(row): (choice, row) for choice, row in page.context["successors"]}
    assert set(offers) == {"Inhumation", "Crémation"}
    assert "<em>deprecated</em>" in page.text

    choice, row = offers["Crémation"]
    assert f'data-keyphrase="{row.pk}" data-replaces="{choice.key}"' in page.text
    assert not anne.choose("Crémation", keyphrase=row.pk, replaces=choice.key).context["successors"]
    anne.finish()
    assert labels(domain, "pyre") == ["Crémation"]


def test_the_records_of_a_current_keyphrase_are_not_queued_as_deprecated(domain, as_manager):
    page = as_manager.post(f"/d/d/vocabulary/{keyphrase(domain, 'Vin').pk}/queue/", follow=True)
    assert "Nothing was queued" in page.text
    assert queue_length(domain) == 0


@pytest.mark.parametrize("per_source", [2000, 2], ids=["every record", "candidates"])
def test_new_concepts_are_found_by_synonym_and_by_what_they_were_split_from(
    domain, edition, finish, anne, monkeypatch, per_source
):
    monkeypatch.setattr(finding, "PER_SOURCE", per_source)
    monkeypatch.setattr("indexer.views.upkeep.lists.PAGE_SIZE", 100)
    report = finish("/d/d/upkeep/new/search/")

    assert ("Records judged: 16." in report) == (per_source == 2000)
    page = anne.get("new_concepts")
    lines = list(shown(page))
    assert ("bay", "Havre") in lines
    assert lines.index(("pyre", "Crémation")) < lines.index(("pyre", "Inhumation"))
    assert {(f"s-{town}", "Inhumation") for town in TOWNS} <= set(lines)
    assert not [line for line in lines if line[0].startswith("a-")]
    assert page.context["waiting"] == 0


def test_a_successor_replaces_the_split_concept_and_an_undo_brings_that_back(
    domain, edition, finish, anne
):
    finish(f"/d/d/vocabulary/{keyphrase(domain, 'Sépulture').pk}/find/")
    page = anne.get("new_concepts")
    assert [each.label for each in page.context["named"]] == ["Havre"]
    row = shown(page)["pyre", "Crémation"].row

    anne.post("add_omission", row.pk)
    assert labels(domain, "pyre") == ["Crémation"]
    anne.post("undo_omission", row.pk, state="added")
    assert labels(domain, "pyre") == ["Sépulture"]


def test_the_last_successor_is_offered_for_every_record_of_a_chain(domain, finish, anne):
    middle, last = make_keyphrase(domain, "Jarre"), make_keyphrase(domain, "Conteneur")
    curating.deprecate(keyphrase(domain, "Amphore"), middle)
    curating.deprecate(middle, last)
    finish(f"/d/d/vocabulary/{keyphrase(domain, 'Amphore').pk}/find/")

    assert list(shown(anne.get("new_concepts")))[:6] == [(f"a-{t}", "Conteneur") for t in TOWNS]


def test_a_broader_term_lifts_a_record(domain, keyco, thesaurus, untrained, finish, anne):
    make_record(domain, "with", "Un cru de Fos", "", ["Vin"])
    make_record(domain, "without", "Un cru de Fos.", "", ["Gaule"])
    keyco("import_vocabulary", "d", thesaurus(wine="Vin", vintage="Cru; skos:broader :wine"))
    finish(f"/d/d/vocabulary/{keyphrase(domain, 'Cru').pk}/find/")

    page = anne.get("new_concepts")
    assert list(shown(page))[:2] == [("with", "Cru"), ("without", "Cru")]
    assert "The record has the broader “Vin”." in page.text


def test_a_search_keeps_other_concepts_lines_and_heeds_the_other_lists_dismissals(
    domain, finish, anne
):
    finish("/d/d/upkeep/search/")
    anne.post("dismiss_omission", shown(anne.get("upkeep"))["x", "Amphore"].row.pk)
    for label in "Sépulture", "Amphore":
        finish(f"/d/d/vocabulary/{keyphrase(domain, label).pk}/find/")

    lines = shown(anne.get("new_concepts"))
    assert ("y", "Sépulture") in lines
    assert ("x", "Amphore") not in lines
    only = anne.get("new_concepts", keyphrase=keyphrase(domain, "Amphore").pk)
    assert ("y", "Sépulture") not in shown(only)


def test_no_search_starts_for_a_keyphrase_that_may_not_be_suggested(domain, as_manager):
    excluded = make_keyphrase(domain, "Divers", status="excluded")
    page = as_manager.post(f"/d/d/vocabulary/{excluded.pk}/find/", follow=True)
    assert "no approved keyphrase" in page.text
    assert not Job.objects.filter(kind="find_records").exists()
