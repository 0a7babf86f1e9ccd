"""Vocabularies, in and out."""

import io
import random
from dataclasses import replace

import pytest
from pyoxigraph import CanonicalizationAlgorithm, Dataset, RdfFormat, parse

from keyco.errors import KeycoError
from keyco.formats import VOCABULARY_FORMATS, ReadOptions, read_vocabulary, write_vocabulary
from keyco.formats.vocabularies import listed
from keyco.keyphrases import Keyphrase
from tests.keyco.formats.samples import FILES

PREFIXES = """@prefix : <http://e.org/> . @prefix s: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""
RDF = """<!DOCTYPE rdf:RDF [<!ENTITY e "http://e.org/">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:lang="fr" xml:base="&e;"
 xmlns="http://www.w3.org/2004/02/skos/core#">
<ConceptScheme><note rdf:about="x"><p>Invalid <q>RDF</q></p><p>here</p></note></ConceptScheme>
<Concept rdf:about="&e;1"><prefLabel>Céramique</prefLabel></Concept>
<Concept rdf:about="2"><prefLabel>Vase, pot</prefLabel></Concept>
</rdf:RDF>"""
TWO = (Keyphrase("Céramique", "http://e.org/1"), Keyphrase("Vase, pot", "http://e.org/2"))


@pytest.fixture
def vocabulary(save):
    def vocabulary(name, content, **options):
        return read_vocabulary([save(name, content)], ReadOptions(**options))

    return vocabulary


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "v.ttl",
            PREFIXES + ':1 a s:Concept; s:prefLabel "Céramique". :2 s:prefLabel "Vase, pot".',
        ),
        ("v.tsv", "<http://e.org/1>\tCéramique\r\n\r\n<http://e.org/2>\tVase, pot\r\n"),
        (
            "v.csv",
            'uri,label_en,label_fr\nhttp://e.org/1,Pot,Céramique\nhttp://e.org/2,"Vase, pot",\n',
        ),
        ("v.csv", "Thésaurus;\nLibellé;URI\nCéramique;http://e.org/1\nVase, pot;http://e.org/2"),
    ],
)
def test_each_format_gives_labels_and_uris(vocabulary, name, text, encoding):
    result = vocabulary(name, text.encode(encoding), language="fr")

    first, second = result.keyphrases
    assert (replace(first, translations=()), replace(second, translations=())) == TWO
    assert first.label_in("en") == ("Pot" if "label_en" in text else "Céramique")
    assert result.refusals == ()


def test_rdf_xml_loads_despite_an_invalid_header(vocabulary):
    result = vocabulary("v.xml", RDF)

    assert (result.keyphrases, result.languages, result.refusals) == (TWO, ("fr",), ())


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        (">Vase, pot<", ">Vase, <i>pot</i><"),
        ("<prefLabel>Vase, pot", '<prefLabel rdf:parseType="Literal"><i>Vase</i>, pot'),
        ('rdf:about="2"', 'about="2"'),
        ("pot</prefLabel>", 'pot</prefLabel><exactMatch rdf:resource="x">Pot</exactMatch>'),
        (
            "<prefLabel>Vase, pot</prefLabel>",
            '<label xmlns="http://www.w3.org/2000/01/rdf-schema#">Vase, pot</label>',
        ),
    ],
)
def test_a_concept_is_read_however_its_tool_wrote_it(vocabulary, usual, other):
    result = vocabulary("v.rdf", RDF.replace(usual, other))

    assert (result.keyphrases, result.refusals) == (TWO, ())


def test_one_concept_needs_no_rdf_element_around_it(vocabulary):
    text = """<Concept xmlns="http://www.w3.org/2004/02/skos/core#" r:about="http://e.org/1"
      xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><prefLabel>Céramique</prefLabel>
    </Concept>"""

    assert vocabulary("v.xml", text).keyphrases == TWO[:1]


def test_an_invalid_concept_is_refused_with_its_line(vocabulary):
    result = vocabulary("v.rdf", RDF.replace('rdf:about="2"', 'rdf:about="2" rdf:nodeID="b"'))

    assert result.keyphrases == TWO[:1]
    assert str(result.refusals[0]).startswith("v.rdf, line 6: it is not valid RDF")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v.txt", "<b>x</b>\n\nC++\n C++ \nVase, pot"),
        ("v.csv", 'Terme\n<b>x</b>\nC++\n"Vase, pot"\n'),
    ],
)
def test_a_list_has_a_label_on_each_line(vocabulary, name, text):
    labels = [keyphrase.label for keyphrase in vocabulary(name, text).keyphrases]

    assert labels == ["<b>x</b>", "C++", "Vase, pot"]


@pytest.mark.parametrize(
    ("stated", "note"),
    [
        ("<span lang='fr'>Jarre</span> haute", "Jarre haute"),
        ("Jarre</br>haute&nbsp;", "Jarre\nhaute"),
        ("<p>Jarre&amp;nbsp;haute</p>", "Jarre\u00a0haute"),
        ("Vases < 5 l&nbsp;et > 2 l", "Vases < 5 l\u00a0et > 2 l"),
        ("R&D, a<b et c>d", "R&D, a<b et c>d"),
    ],
)
def test_a_note_is_plain_text(vocabulary, stated, note):
    text = f':1 a s:Concept; s:prefLabel "jarre"; s:definition "{stated}" .'

    assert vocabulary("v.ttl", PREFIXES + text).keyphrases[0].note == note


def test_skos_gives_synonyms_notes_and_relations_in_the_domains_language(vocabulary):
    text = """:1 a s:Concept; s:prefLabel "jar"@en, "jarre"@fr-FR; s:altLabel "pot"@fr, "urn"@en;
        s:hiddenLabel "jare"; s:scopeNote "<p>Grande &amp; haute</p>"@fr, "Tall"@en;
        s:notation "4.1"; s:narrower :2; s:related :3; dct:isReplacedBy :1 .
      :2 a :Subclass; xl:prefLabel [ xl:literalForm "Krug"@de ], [ xl:literalForm "jug"@en ] .
      :3 a s:Concept; s:prefLabel "jarre"@fr; owl:deprecated true; dct:isReplacedBy :1 .
      :all a s:ConceptScheme; s:prefLabel "Scheme"@fr . :some s:prefLabel "Group"; s:member :1 ."""

    result = vocabulary("v.ttl", PREFIXES + text, language="fr")

    one, two, three = (f"http://e.org/{number}" for number in (1, 2, 3))
    assert [each.translations for each in result.keyphrases] == [
        (("en", "jar", True), ("en", "urn", False)),
        (("de", "Krug", True), ("en", "jug", True)),
        (),
    ]
    assert tuple(replace(each, translations=()) for each in result.keyphrases) == (
        Keyphrase("jarre", one, ("pot", "jare"), "Grande & haute", "4.1", related=(three,)),
        Keyphrase("jug", two, broader=(one,)),
        Keyphrase("jarre", three, related=(one,), deprecated=True, successor=one),
    )
    assert result.languages == ("de", "en", "fr")


def test_the_parts_of_a_thesaurus_join(save):
    first = save("a.ttl", PREFIXES + ':1 s:prefLabel "a"; s:broader :2 . :2 s:prefLabel "b" .')
    second = save("b.ttl", PREFIXES + ':1 a s:Concept; s:altLabel "c"; s:broader :3 .')

    result = read_vocabulary([first, second])

    broader = ("http://e.org/2", "http://e.org/3")
    assert result.keyphrases[0] == Keyphrase("a", "http://e.org/1", ("c",), broader=broader)


@pytest.mark.parametrize("format", VOCABULARY_FORMATS)
def test_an_empty_or_foreign_file_is_an_error_of_one_line(vocabulary, format):
    for data in (b"", b"\n", random.Random(0).randbytes(999), b"<!DOCTYPE html>\n<p>404</p>"):
        with pytest.raises(KeycoError, match=r"^v[:,][^\n]+$"):
            vocabulary("v", data, format=format)


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "ris", "tei", "marc21", "xlsx"])
def test_records_are_not_taken_for_a_vocabulary(vocabulary, format):
    with pytest.raises(KeycoError):
        vocabulary("v.txt", FILES[format][1])


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        ("v.rdf", RDF[:-30], "line 6"),
        ("v.ttl", PREFIXES + ':1 s:prefLabel "a" . :2 s:prefLabel "b', "line 4"),
        ("v.csv", "uri,notation,label_fr\nu:1,,a\nu:2,", "line 3"),
        ("v.tsv", "<http://e.org/1>\ta\n<http://e.o", "line 2"),
    ],
)
def test_a_vocabulary_that_breaks_off_is_refused_whole(vocabulary, name, text, place):
    with pytest.raises(KeycoError, match=f"^{name}, {place}: .*breaks off"):
        vocabulary(name, text)


def graph(data, syntax):
    dataset = Dataset(parse(data, syntax))
    dataset.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


@pytest.mark.parametrize(
    ("filename", "format", "syntax"),
    [
        ("v.rdf", "skos-rdfxml", RdfFormat.RDF_XML),
        ("v.ttl", "skos-turtle", RdfFormat.TURTLE),
        ("v.nt", "skos-turtle", RdfFormat.N_TRIPLES),
    ],
)
def test_skos_gives_back_every_statement(vocabulary, filename, format, syntax):
    text = r""":1 a s:Concept; s:prefLabel "a <&> \" \\ 語"@fr-CA, "b"; s:notation "4"^^:code;
        xl:altLabel :label, [ xl:literalForm "c"@de; dct:source [ dct:title "d" ] ];
        s:exactMatch <http://e.net/é?a=1&b>; :parts (:2 "e" (:3)); s:note "f\ng"@en .
      :label xl:literalForm "h"@fr; dct:created "2020" .
      :all a s:OrderedCollection; s:memberList (:1 :2) . [] a owl:Axiom; owl:annotatedSource :1 ."""
    data = io.BytesIO()

    descriptions = vocabulary("in.ttl", PREFIXES + text).descriptions.values()
    assert write_vocabulary(descriptions, data, format, filename=filename) == []

    assert graph(data.getvalue(), syntax) == graph(PREFIXES + text, RdfFormat.TURTLE)


@pytest.mark.parametrize(
    ("tags", "shown"),
    [("fr-CA fr-FR", "fr-FR"), ("fr-BE fr", "fr"), ("en fr-CA", "fr-CA"), ("de en", "en")],
)
def test_the_label_is_in_the_plainest_form_of_the_language(vocabulary, tags, shown):
    labels = ", ".join(f'"{tag}"@{tag}' for tag in tags.split())

    result = vocabulary("v.ttl", f"{PREFIXES}:1 s:prefLabel {labels} .", language="fr")

    assert result.keyphrases[0].label == shown


def test_a_concept_with_several_successors_passes_to_none(vocabulary):
    text = ':1 s:prefLabel "a"; dct:isReplacedBy :2 . :3 s:prefLabel "c"; dct:replaces :1 .'

    split = vocabulary("v.ttl", PREFIXES + text).keyphrases[0]

    assert (split.deprecated, split.successor) == (True, "")


def test_labels_that_a_list_tells_apart_by_case_stay_apart(vocabulary):
    keyphrases = vocabulary("v.txt", "CO\nCo\nFer\n").keyphrases

    assert {each.key: each.label for each in keyphrases} == {
        "urn:keyco:phrase:CO": "CO",
        "urn:keyco:phrase:Co": "Co",
        "fer": "Fer",
    }


def test_a_label_that_xml_cannot_hold_is_refused_alone(vocabulary):
    data, bell = io.BytesIO(), listed("", "", [("", "bell\x07")]).description

    (refusal,) = write_vocabulary(
        [bell, *vocabulary("v.rdf", RDF).descriptions.values()], data, "skos-rdfxml"
    )

    assert "U+0007" in refusal.reason
    assert vocabulary("v.rdf", data.getvalue()).keyphrases == TWO


def test_rdf_json_is_named_as_such_and_not_taken_for_records(vocabulary):
    label = '"http://www.w3.org/2004/02/skos/core#prefLabel": [{"type": "literal", "value": "V"}]'

    with pytest.raises(KeycoError, match="RDF/JSON; export it as JSON-LD"):
        vocabulary("t.json", f'{{"http://example.org/1": {{{label}}}}}')


def test_concepts_of_a_thesauruss_own_class_are_read_wherever_they_stand(vocabulary):
    tags = ["Term", "skos:Concept", "Term", "Term", "rdf:Description", "Term"] * 400
    concepts = "".join(
        f'<{tag} rdf:about="http://e.org/{n}"><skos:prefLabel>c{n}</skos:prefLabel></{tag}><!---->'
        for n, tag in enumerate(tags)
    )
    text = (
        '<rdf:RDF xmlns="http://e.org/" xmlns:skos="http://www.w3.org/2004/02/skos/core#"'
        f' xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{concepts}</rdf:RDF>'
    )

    found = vocabulary("t.rdf", text)

    assert [each.label for each in found.keyphrases] == [f"c{n}" for n in range(len(tags))]
    assert found.refusals == ()
