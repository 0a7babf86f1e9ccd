"""Thesauri as tables, and in JSON-LD."""

import csv
import json
from pathlib import Path

import pytest

from keyco.errors import KeycoError
from keyco.formats import ReadOptions, read_vocabulary
from tests.keyco.formats.samples import Read, workbook

CASES = Path(__file__).parents[2] / "cases"
THESAURUS = (CASES / "tables/thesaurus.csv").read_text()
SKOS = "http://www.w3.org/2004/02/skos/core#"


@pytest.fixture
def vocabulary(save):
    return lambda name, content: read_vocabulary([save(name, content)], ReadOptions(language="fr"))


def outline(result):
    labels = {each.key: each.label for each in result.keyphrases}
    return {
        each.label: (sorted(each.synonyms), [labels[key] for key in each.broader])
        for each in result.keyphrases
    }


def said(result, subject):
    return {statement[:3] for statement in result.descriptions[subject].statements}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", THESAURUS),
        ("t.txt", THESAURUS.replace(",", "\t").encode("utf-16")),
        ("t.csv", "Thésaurus;;\n\n" + THESAURUS.replace(",", ";").replace("skos:", "SKOS:", 3)),
        ("t.xlsx", workbook(notes=[["About"]], a=list(csv.reader(THESAURUS.splitlines())))),
        (
            "t.csv",
            "identifier,skos:prefLabel@fr,skos:altLabel@fr,broaderId\n"
            "1,Amphore,Jarre##Dolium,2\n2,Vase,,\n",
        ),
        ("t.csv", "prefLabel_fr,Alt label (fr),broader\nAmphore,Jarre; Dolium,vase\nVase,NA,NA\n"),
        (
            "t.csv",
            'PREFIX,ex,http://e.org/\nURI,skos:prefLabel@fr,"skos:altLabel(separator="","")",'
            'skos:narrower\nex:1,Amphore,"Jarre, Dolium",\nex:2,Vase,,ex:1\n',
        ),
    ],
    ids=["opentheso", "unicode-text", "titled", "workbook", "ids", "labels", "skos-play"],
)
def test_a_header_may_name_skos_properties(vocabulary, name, content):
    result = vocabulary(name, content)

    assert outline(result) == {"Amphore": (["Dolium", "Jarre"], ["Vase"]), "Vase": ([], [])}
    assert result.refusals == ()


def test_every_language_and_column_of_opentheso_is_kept(vocabulary):
    cells = {
        "URI": "http://e.org/1",
        "rdf:type": "skos:Concept",
        "identifier": "1",
        "arkId": "26678/a",
        "skos:prefLabel@fr": "Amphore",
        "skos:prefLabel@en": "Amphora",
        "skos:hiddenLabel@fr": "Anfore; amfore",
        "skos:definition@de": "Ein Gefäß; groß",
        "skos:notation": "007",
        "skos:broader": "http://e.org/2##http://e.org/3",
        "broaderId": "2##3",
        "skos:exactMatch": "http://other.example/a",
        "skos:member": "http://e.org/g",
        "owl:deprecated": "false",
        "dcterms:created": "2020-01-02",
    }
    group = "http://e.org/g,skos:Collection,,,Mobilier" + "," * 10

    result = vocabulary("t.csv", "\n".join([",".join(cells), group, ",".join(cells.values())]))

    assert [each.label for each in result.keyphrases] == ["Amphore"]
    assert ("skos:member", "http://e.org/1", "") in said(result, "http://e.org/g")
    assert said(result, "http://e.org/1") == {
        ("rdf:type", f"{SKOS}Concept", ""),
        ("dct:identifier", "1", "@"),
        ("https://vocabulary.invalid/arkId", "26678/a", "@"),
        ("skos:prefLabel", "Amphore", "@fr"),
        ("skos:prefLabel", "Amphora", "@en"),
        ("skos:hiddenLabel", "Anfore; amfore", "@fr"),
        ("skos:definition", "Ein Gefäß; groß", "@de"),
        ("skos:notation", "007", "@"),
        ("skos:broader", "http://e.org/2", ""),
        ("skos:broader", "http://e.org/3", ""),
        ("skos:exactMatch", "http://other.example/a", ""),
        ("owl:deprecated", "false", "^http://www.w3.org/2001/XMLSchema#boolean"),
        ("dct:created", "2020-01-02", "@"),
    }


def test_a_bad_row_or_link_is_refused_alone(vocabulary):
    text = "URI,skos:prefLabel,skos:broader\nhttp://e.org/1,Vase,Objet\nTotal,2,\n,a,b,c\n"

    result = vocabulary("t.csv", text)

    assert outline(result) == {"Vase": ([], [])}
    assert [str(each) for each in result.refusals] == [
        "t.csv, line 2: the link to 'Objet' is left out: it is no URI, and names no one row",
        "t.csv, line 3: 'Total' is not a URI",
        "t.csv, line 4: it has more cells than the header",
    ]


def test_without_a_column_of_labels_no_other_passes_for_it(vocabulary):
    with pytest.raises(KeycoError, match="names no column of labels"):
        vocabulary("t.csv", THESAURUS.replace("skos:prefLabel@fr", "Nom"))


def test_a_table_that_breaks_off_is_refused_whole(vocabulary):
    with pytest.raises(KeycoError, match="line 3: the file breaks off"):
        vocabulary("t.csv", THESAURUS[:-5])


@pytest.mark.parametrize("case", ["tables/thesaurus.csv", "other/thesaurus.jsonld"])
def test_a_thesaurus_is_not_taken_for_records(case):
    assert "it holds a vocabulary in SKOS" in Read(CASES / case).refusals[0]


def test_expanded_json_ld_is_read():
    (goats,) = read_vocabulary(CASES / "other/thesaurus.jsonld").keyphrases

    assert (goats.label, goats.uri) == ("Goats", "http://example.org/1")


def test_json_ld_is_read_by_its_own_context(vocabulary):
    context = {
        "@vocab": SKOS,
        "uri": "@id",
        "graph": "@graph",
        "prefLabel": {"@container": "@language"},
    }
    amphora = {"uri": "http://e.org/1", "prefLabel": {"fr": "Amphore", "en": "Amphora"}}
    vase = {"uri": "http://e.org/2", "prefLabel": {"fr": "Vase"}, "narrower": amphora}

    result = vocabulary("t.json", json.dumps({"graph": [vase], "@context": context}, indent=1))

    assert outline(result) == {"Amphore": ([], ["Vase"]), "Vase": ([], [])}
    assert ("skos:prefLabel", "Amphora", "@en") in said(result, "http://e.org/1")


@pytest.mark.parametrize("context", ["c.json", [{}, "c.json"], {"@import": "c.json"}])
def test_a_context_that_is_elsewhere_is_named_and_not_fetched(vocabulary, context):
    with pytest.raises(KeycoError, match=r"its context is in c\.json, and keyco fetches nothing"):
        vocabulary("t.jsonld", json.dumps({"@context": context, "prefLabel": "Vase"}))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"@id": "a",\n"b": ', "line 2: the JSON-LD is malformed or breaks off"),
        ('{"@id": 3}', "malformed"),
        ('{"@graph":' * 101 + "1" + "}" * 101, "nested over 100 deep"),
        ("[" * 100_000, "nested over 100 deep"),
    ],
    ids=["cut", "invalid", "objects", "arrays"],
)
def test_bad_json_ld_is_refused_with_its_cause(vocabulary, text, cause):
    with pytest.raises(KeycoError, match=cause):
        vocabulary("t.jsonld", text)
