"""Types that a manager gives to one keyphrase, a branch or a collection."""

import pytest
from pymarc import MARCReader

from indexer.services.vocabulary.decisions import withdraw
from indexer.services.vocabulary.keyphrases import vocabulary_of
from tests.indexer.state import EXAMPLE, keyphrase, text, url

pytestmark = pytest.mark.usefixtures("untrained")

PLACES = {"a": "Europe; skos:narrower :b", "b": "Gaule", "c": "Arles; skos:broader :b", "d": "Vase"}


@pytest.fixture
def types(keyco, thesaurus, domain):
    keyco("import_vocabulary", "d", thesaurus(**PLACES))
    return lambda: {row.label: row.type for row in vocabulary_of(domain) if row.type}


def set_type(client, name, **form):
    return client.post(url("set_type", keyphrase(name).pk), form, follow=True)


def test_a_branch_is_typed_by_one_decision_which_spares_an_exception(as_manager, types, domain):
    set_type(as_manager, "Arles <c>", type="event")
    for _ in range(2):
        page = set_type(as_manager, "Europe <a>", type="place", branch="on")

    assert types() == {"Europe": "place", "Gaule": "place", "Arles": "event"}
    assert "and all that is narrower" in text(page)
    withdraw(domain.decisions.get(kind="branch_type"))
    assert types() == {"Arles": "event"}


def test_a_branchs_type_follows_a_new_edition(as_manager, types, keyco, thesaurus):
    set_type(as_manager, "Gaule <b>", type="place", branch="on")

    edition = thesaurus(**PLACES | {"c": "Arles", "e": "Lyon; skos:broader :b"})
    keyco("import_vocabulary", "d", edition, "--complete")

    assert types() == {"Gaule": "place", "Lyon": "place"}


def test_a_collection_types_its_members_and_those_of_its_collections(
    as_manager, types, keyco, write
):
    turtle = f"""@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <{EXAMPLE}> .
        :lieux a s:Collection; s:prefLabel "Lieux"@fr; s:member :a, :villes . :a a s:Concept .
        :villes a s:OrderedCollection; s:memberList (:c) ."""
    keyco("import_vocabulary", "d", write("ttl", turtle))
    listed = as_manager.get(url("collections")).context["page"]
    assert [(each.label, each.size) for each in listed] == [(f"{EXAMPLE}villes", 1), ("Lieux", 2)]

    as_manager.post(url("set_collection_type"), {"collection": f"{EXAMPLE}lieux", "type": "place"})

    assert types() == {"Europe": "place", "Arles": "place"}
    assert "collection “Lieux”" in text(as_manager.get(url("decisions")))


def test_the_type_and_a_thesauruss_new_name_reach_marc(
    as_manager, types, keyco, dump, thesaurus, tmp_path
):
    keyco("import_records", "d", dump(r=["Gaule"]))
    set_type(as_manager, "Europe <a>", type="place", branch="on")
    keyco("import_vocabulary", "d", thesaurus(**PLACES), "--complete", "--thesaurus", "lieux")

    keyco("export_records", "d", "--output", path := tmp_path / "out.mrc", "--format", "marc21")

    [record] = MARCReader(path.read_bytes())
    assert (record["651"]["a"].rstrip("."), record["651"]["2"]) == ("Gaule", "lieux")


def test_an_unknown_type_is_refused(as_manager, types):
    assert "Choose a type." in text(set_type(as_manager, "Gaule <b>", type="planet"))
    assert types() == {}
