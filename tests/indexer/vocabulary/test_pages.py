import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from indexer.models import StoredKeyphrase
from indexer.services.vocabulary.merge_offers import mergeable
from tests.indexer.factories import make_domain, make_keyphrase, make_record
from tests.indexer.state import indexing, keyphrase, shown, text, url, vocabulary

pytestmark = pytest.mark.usefixtures("untrained")


@pytest.fixture
def stocked(keyco, dump, thesaurus, domain):
    keyco("import_records", "d", dump(a=["Vase", "Été"], b=["Vase", "Été", "Feu"], c=["Vase"]))
    keyco("import_vocabulary", "d", thesaurus(a='récipient en terre; skos:altLabel "vase"@fr'))


@pytest.mark.usefixtures("stocked")
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, [("Vase", 3), ("Été", 2), ("Feu", 1), ("récipient en terre <a>", 0)]),
        ({"order": "label"}, [("Été", 2), ("Feu", 1), ("récipient en terre <a>", 0), ("Vase", 3)]),
        ({"q": "TERRE recip"}, [("récipient en terre <a>", 0)]),
        ({"q": "vas", "order": "unknown"}, [("Vase", 3), ("récipient en terre <a>", 0)]),
        ({"q": "http://example.org/a"}, [("récipient en terre <a>", 0)]),
        ({"q": "%"}, []),
        ({"status": "excluded"}, []),
    ],
)
def test_the_vocabulary_is_searched_and_sorted(as_manager, query, expected):
    rows = as_manager.get(url("vocabulary"), query).context["rows"]

    assert [(shown(row.keyphrase), row.uses) for row in rows] == expected


@pytest.mark.usefixtures("stocked")
def test_a_keyphrase_shows_its_records_and_neighbours(as_manager):
    context = as_manager.get(url("keyphrase", keyphrase("Vase").pk)).context

    assert [record.identifier for record in context["latest"]] == ["c", "b", "a"]
    assert [(each.keyphrase.label, each.uses) for each in context["neighbours"]] == [
        ("Été", 2),
        ("Feu", 1),
    ]


@pytest.mark.usefixtures("stocked")
def test_pages_make_as_many_queries_for_many_keyphrases_as_for_few(as_manager, domain):
    def queries():
        counts = []
        for address in (
            url("vocabulary"),
            url("keyphrase", keyphrase("Vase").pk),
            url("merge_offers"),
        ):
            with CaptureQueriesContext(connection) as captured:
                as_manager.get(address)
            counts.append(len(captured))
        return counts

    few = queries()
    for number in range(10):
        make_record(domain, keyphrases=["Vase", f"Vase {number}"])
        make_keyphrase(domain, f"Vase {number}", f"urn:x:{number}")

    assert queries() == few


@pytest.mark.usefixtures("stocked")
def test_each_action_has_its_address(as_manager):
    def act(name, label, /, **data):
        return text(as_manager.post(url(name, keyphrase(label).pk), data, follow=True))

    assert "by a merge" in act("rename_keyphrase", "Feu", label="été")
    act("exclude_keyphrase", "Vase")
    act("deprecate_keyphrase", "Feu", target=keyphrase("Été").pk)
    assert "Choose another" in act("merge_keyphrase", "Été", target="x")
    assert "is not suggested" in act("merge_keyphrase", "Été", target=keyphrase("Vase").pk)
    act("merge_keyphrase", "Été", target=keyphrase("Vase").pk, anyway="")
    as_manager.post(url("add_to_vocabulary"), {"label": "Eau"})

    assert vocabulary() == {
        "Vase": "excluded",
        "Feu": "deprecated",
        "Eau": "approved",
        "récipient en terre <a>": "approved",
    }
    act("approve_keyphrase", "Vase")
    assert vocabulary()["Vase"] == "approved"


@pytest.mark.usefixtures("stocked")
@pytest.mark.parametrize(
    ("answer", "label", "left"),
    [("a", "récipient en terre <a>", 0), ("apart", "Vase", 0), ("", "Vase", 1)],
)
def test_an_offer_is_taken_declined_or_left(as_manager, domain, answer, label, left):
    value = keyphrase(label).pk if answer == "a" else answer

    as_manager.post(url("decide_offers"), {str(keyphrase("Vase").pk): value})

    assert (indexing()["c"], mergeable(domain).count()) == ([label], left)
    assert ("Possible merges" in text(as_manager.get(url("merge_offers_link")))) == bool(left)


def test_ticked_proposals_of_this_domain_are_approved(as_manager, domain):
    ticked, _ = (make_keyphrase(domain, label, status="proposed") for label in "AB")
    foreign = make_keyphrase(make_domain("other"), "C", status="proposed")

    as_manager.post(url("approve_keyphrases"), {"keyphrase": [ticked.pk, foreign.pk, "x"]})

    assert list(StoredKeyphrase.objects.filter(status="approved")) == [ticked]


def test_another_domains_keyphrase_is_not_found(as_manager):
    foreign = make_keyphrase(make_domain("other"), "Secret")

    assert as_manager.get(url("keyphrase", foreign.pk)).status_code == 404
    assert as_manager.post(url("exclude_keyphrase", foreign.pk)).status_code == 404


@pytest.mark.parametrize("page", ["merge_keyphrase", "deprecate_keyphrase"])
@pytest.mark.parametrize("typed", ["os", '"Os"'])
def test_an_exact_label_is_offered_before_more_used_ones(as_manager, domain, page, typed):
    make_record(domain, keyphrases=[f"Fosse {number}" for number in range(20)])
    make_keyphrase(domain, "Os")

    offered = as_manager.get(url(page, keyphrase("Fosse 1").pk), {"q": typed}).context["choices"]

    assert offered[0].keyphrase.label == "Os"


@pytest.mark.usefixtures("stocked")
def test_a_free_term_leads_to_its_own_records_and_not_to_those_of_a_concept_with_that_synonym(
    keyco, dump, as_manager
):
    keyco("import_records", "d", dump(other=["récipient en terre"]))
    page = html.fromstring(as_manager.get(url("keyphrase", keyphrase("Vase").pk)).text)
    (link,) = page.xpath("//a[.='Show them all']/@href")

    assert [each.identifier for each in as_manager.get(link).context["records"]] == ["c", "b", "a"]


@pytest.mark.usefixtures("stocked")
def test_a_browser_does_not_keep_the_list_alone_as_the_page_of_a_search(as_manager):
    found = as_manager.get(url("vocabulary"), {"q": "vas"}, headers={"HX-Target": "found"})

    assert "<html" not in found.text
    assert "HX-Target" in found["Vary"]
