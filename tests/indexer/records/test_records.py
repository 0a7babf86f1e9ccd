from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from indexer.migrations.from_release_1.search_text import refold_labels, refold_texts
from tests.indexer.desk import shown_record
from tests.indexer.factories import make_keyphrase, make_record


def found(desk, **query):
    return [record.identifier for record in desk.get("records", **query).context["records"]]


@pytest.mark.parametrize(
    ("query", "identifiers"),
    [
        ({"text": "EPAVE"}, ["p2", "p1"]),
        ({"text": "marseille épave"}, ["p2"]),
        ({"text": "l’epave livre"}, ["p2"]),
        ({"text": "marseille, épave?"}, ["p2"]),
        ({"text": "marseille : « épave » ?"}, ["p2"]),
        ({"text": "I3,"}, ["i3"]),
        ({"text": "I3"}, ["i3"]),
        ({"text": '"commerce du vin"'}, ["p5", "i1"]),
        ({"text": '"vin du commerce"'}, []),
        ({"text": "«\u00a0l’épave livre\u00a0» amphores"}, ["p2"]),
        ({"text": "'commerce du vin' rhone"}, ["p5"]),
        ({"text": '"marseille'}, ["p2"]),
        ({"text": "“I3”"}, ["i3"]),
        ({"keyphrase": '"Gaule"'}, ["i2", "i1"]),
        ({"text": "%"}, []),
        ({"keyphrase": "gaule"}, ["i2", "i1"]),
        ({"keyphrase": "cera"}, ["i2"]),
        ({"text": "vin", "status": "pending"}, ["p5"]),
        ({"text": "vin", "keyphrase": "Gaule"}, ["i1"]),
    ],
)
def test_a_search_meets_every_criterion(anne, query, identifiers):
    assert found(anne, **query) == identifiers


@pytest.mark.parametrize("typed", ["sémantique", "semantique", "« SEMANTIQUE »"])
def test_a_keyphrase_finds_the_same_records_with_or_without_its_accents(anne, domain, typed):
    make_record(domain, "exact", keyphrases=["Sémantique"])
    make_record(domain, "longer", keyphrases=["Sémantique lexicale"])
    assert found(anne, keyphrase=typed) == ["exact"]


def test_a_record_is_found_and_shown_by_the_plain_form_of_its_text(anne, domain):
    record = make_record(domain, "tags", "Le CO<sub>2</sub>", "<jats:p>Eau &amp; sel</jats:p>")
    assert (found(anne, text="co2"), found(anne, text="jats")) == (["tags"], [])
    assert ">Le CO2</a>" in anne.get("records", text="co2").text
    assert ">Eau &amp; sel</p>" in anne.get("record", record.pk).text


def test_the_search_text_that_release_1_stored_loses_its_markup(anne, domain):
    make_record(domain, "tags", "Le CO<sub>2</sub>")
    domain.records.filter(identifier="tags").update(folded="le co<sub>2</sub>")
    refold_texts(apps, SimpleNamespace(connection=connection))
    assert (found(anne, text="co2"), found(anne, text="epave")) == (["tags"], ["p2", "p1"])


def test_the_capitals_that_release_1_left_in_a_folded_label_go(domain):
    labels = make_keyphrase(domain, "Chanel № 5").labels
    labels.update(folded="chanel No 5")
    refold_labels(apps, SimpleNamespace(connection=connection))
    assert labels.get().folded == "chanel no 5"


def test_a_search_by_uri_tells_homonyms_apart(anne, domain):
    for record, uri in {"p1": "urn:x:1", "p2": "urn:x:2"}.items():
        anne.open(record)
        anne.choose("Vase", keyphrase=make_keyphrase(domain, "Vase", uri).pk)
        anne.finish()
    assert found(anne, keyphrase="urn:x:1") == ["p1"]


def test_a_search_by_indexer_leaves_out_what_they_undid(anne, bruno):
    anne.index("p1", "Vin")
    bruno.index("p3", "Vin")
    anne.index("p2", "Vin")
    anne.undo()
    assert found(anne, indexer="anne") == ["p1"]


def test_pages_keep_the_search(anne, domain):
    for number in range(26):
        make_record(domain, f"m{number}", "Monnaie")
    assert 'href="?text=monnaie&amp;page=2"' in anne.get("records", text="monnaie").text
    assert found(anne, text="monnaie", page=2) == ["m0"]
    assert found(anne, text="monnaie", page=0) == found(anne, text="monnaie")


def test_a_pasted_text_gets_suggestions_and_is_not_stored(anne, domain):
    assert "Amphore" in anne.post("paste_preview", abstract="Des amphores à vin.").text
    assert domain.records.count() == 10


def test_a_pasted_text_that_is_kept_twice_is_one_pending_record(anne, domain):
    pages = [anne.post("paste_keep", title="Une lampe", abstract="a\r\nb") for _ in range(2)]
    record = domain.records.get(title="Une lampe")
    assert {shown_record(page) for page in pages} == {record.identifier}
    assert (record.status, record.abstract) == ("pending", "a\nb")


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"title": " "}, "Enter a title or an abstract"),
        ({"title": "Une lampe", "identifier": "i1"}, "Another record has the id"),
        ({"abstract": "a" * 500_001}, "up to 500"),
    ],
)
def test_a_text_that_cannot_be_kept_says_why(anne, domain, form, cause):
    assert cause in anne.post("paste_keep", **form).text
    assert domain.records.count() == 10
