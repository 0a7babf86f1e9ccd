"""The terms of a TEI record: their coding, and how they change when it is indexed."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from keyco.formats.tei.ids import ID, UniqueIds
from keyco.keyphrases import Keyphrase
from tests.keyco.formats.samples import Read, assert_strictly_valid, written

HEADER = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
<titleStmt><title>Amphores</title></titleStmt>
<publicationStmt><idno>a1</idno></publicationStmt></fileDesc>
<profileDesc><textClass>{}</textClass></profileDesc></teiHeader></TEI>"""
INIST = """<keywords scheme="cc"><term key="52536">Industrie lithique.</term></keywords>
<keywords scheme="inist-francis" xml:lang="fr">
<term xml:id="ikwfr1" type="controlled" corresp="#Jar">Vase</term>
<term xml:id="ikwfr2" type="uncontrolled">Bibracte</term>
<term xml:id="ikwfr3" type="controlled" corresp="#Gaul">Gaule</term></keywords>
<keywords scheme="inist-francis" xml:lang="en">
<term type="controlled" xml:id="Gaul">Gaul</term><term type="controlled" xml:id="Jar">Jar</term>
</keywords>"""
ONE_LABORATORY = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body><listBibl>
<biblFull><titleStmt><title xml:lang="en">One</title><author><affiliation ref="#struct-1"/></author>
</titleStmt><publicationStmt><idno type="halId">hal-1</idno></publicationStmt><profileDesc>
<textClass><keywords scheme="#lcsh"><term xml:lang="en">Jazz</term></keywords>
<classCode scheme="halDomain" n="shs"/></textClass></profileDesc></biblFull>
<biblFull><titleStmt><title xml:lang="en">Two</title><author><affiliation ref="#struct-1"/></author>
</titleStmt><publicationStmt><idno type="halId">hal-2</idno></publicationStmt><profileDesc>
<textClass><classCode scheme="halDomain" n="shs"/></textClass></profileDesc></biblFull></listBibl>
</body><back><listOrg><org xml:id="struct-1"><orgName>Lab</orgName></org></listOrg></back></text>
</TEI>"""


@pytest.fixture
def record_of(load):
    def record_of(terms, **options):
        return load("f.xml", HEADER.format(terms), language="fr", **options).records[0]

    return record_of


def exported(record, *keyphrases, **options):
    """Return the terms that the record goes out with: each list's labels and attributes."""
    data = written([replace(record, keyphrases=keyphrases)], "tei", language="fr", **options)
    lists = {}
    for keywords in etree.fromstring(data).iter("{*}keywords"):
        name = " ".join(keywords.attrib.values())
        lists[name] = {"".join(term.itertext()): dict(term.attrib) for term in keywords}
    return lists


def test_a_term_has_its_scheme_unless_it_is_uncontrolled(record_of):
    keyphrases = record_of(INIST).keyphrases

    assert [each.scheme for each in keyphrases] == ["inist-francis", "", "inist-francis"]


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ('<term type="topicalName"><term>A</term><idno>1</idno></term>', "topic"),
        ('<term type="geographicName">A</term>', "place"),
        ('<term type="subdivisionChronological">A</term>', "period"),
        ('<term type="controlled" subtype="person">A</term>', "person"),
        ("<term><orgName>A</orgName></term>", "organisation"),
        ('<term type="controlled">A</term>', None),
    ],
)
def test_a_terms_type_comes_from_its_attribute(record_of, term, expected):
    (keyphrase,) = record_of(f'<keywords scheme="rameau">{term}</keywords>').keyphrases

    assert (keyphrase.label, keyphrase.type) == ("A", expected)


def test_a_new_inist_term_is_typed_like_its_neighbours(record_of):
    record = record_of(INIST)
    place = Keyphrase("Italie", scheme="inist-francis", type="place")
    concept = Keyphrase("Vin", "http://e.org/1", scheme="thesaurus")

    lists = exported(record, *record.keyphrases, place, concept, Keyphrase("Alésia"))

    assert list(lists["inist-francis fr"].items())[3:] == [
        ("Italie", {"type": "controlled", "subtype": "place"}),
        ("Vin", {"type": "controlled", "ref": "http://e.org/1"}),
        ("Alésia", {"type": "uncontrolled"}),
    ]


@pytest.mark.parametrize(
    "terms",
    [
        INIST,
        # Without links, in the same order.
        INIST.replace("corresp", "n")
        .replace(">Gaul<", ">x<")
        .replace(">Jar<", ">Gaul<")
        .replace(">x<", ">Jar<"),
    ],
)
def test_a_dropped_term_takes_its_translation_along(record_of, terms):
    record = record_of(terms)

    lists = exported(record, *record.keyphrases[1:])

    assert [list(lists[f"inist-francis {tag}"]) for tag in ("fr", "en")] == [
        ["Bibracte", "Gaule"],
        ["Gaul"],
    ]


def test_a_translation_stays_while_a_kept_term_points_to_it(record_of):
    record = record_of(INIST.replace('corresp="#Gaul"', 'corresp="#Jar"'))

    assert "Jar" in exported(record, *record.keyphrases[1:])["inist-francis en"]


@pytest.mark.parametrize(
    ("term", "after"),
    [
        ('<term xml:id="k">Birmanie</term>', "Myanmar"),
        ('<term ref="u:1" xml:id="k">Birmanie</term>', "Myanmar"),
        ('<term ref="u:1" xml:id="k"><term>Birmanie</term><idno>7</idno></term>', "Myanmar7"),
    ],
)
def test_a_renamed_keyphrase_keeps_its_term(record_of, term, after):
    record = record_of(f'<keywords scheme="rameau">{term}</keywords>')
    renamed = replace(record.keyphrases[0], label="Myanmar", synonyms=("Birmanie",))

    ((label, attributes),) = exported(record, renamed)["rameau"].items()

    assert (label, attributes[ID]) == (after, "k")


def test_only_terms_of_the_domains_own_schemes_are_removed(record_of):
    record = record_of(
        '<keywords scheme="#lcsh"><term>Jazz</term></keywords>'
        '<keywords scheme="#pactols"><term>vase</term></keywords>'
    )
    concept = Keyphrase("amphore", "http://e.org/1", scheme="pactols")

    lists = exported(record, concept, Keyphrase("Bibracte"), schemes={"pactols"})

    assert lists == {
        "#lcsh": {"Jazz": {}},
        "#pactols": {"amphore": {"ref": "http://e.org/1"}, "Bibracte": {"type": "uncontrolled"}},
    }


def test_a_term_is_not_passed_off_as_one_of_the_records_other_scheme(record_of):
    record = record_of('<keywords scheme="#lcsh"><term>Jazz</term></keywords>')
    concept = Keyphrase("amphore", scheme="pactols")

    lists = exported(record, concept, Keyphrase("Bibracte"), schemes={"pactols"})

    assert lists == {"#lcsh": {"Jazz": {}}, "#pactols fr": {"amphore": {}}, "fr": {"Bibracte": {}}}


def test_class_codes_keep_their_notation_and_are_not_their_own_evidence(record_of):
    record = record_of(INIST, subjects="cc")
    other = Keyphrase("Céramique.", scheme="cc", notation="52537")

    assert [each.notation for each in record.keyphrases] == ["52536"]
    assert "classes" not in record.metadata
    assert exported(record, other)["cc"] == {"Céramique.": {"key": "52537"}}


def test_hals_domains_are_class_codes_that_can_be_picked(load):
    first, _ = load("f.xml", ONE_LABORATORY, subjects="halDomain").records
    other = Keyphrase("Linguistics", scheme="haldomain", notation="shs.langue")

    data = written([replace(first, keyphrases=(other,))], "tei")

    assert [each.notation for each in first.keyphrases] == ["shs"]
    assert load("g.xml", data, subjects="halDomain").records[0].keyphrases == (other,)


@pytest.mark.parametrize("order", [1, -1])
def test_records_of_one_laboratory_make_a_valid_corpus(load, order):
    one, two = load("f.xml", ONE_LABORATORY, language="en").records
    records = [one, replace(two, keyphrases=one.keyphrases)][::order]

    corpus = etree.fromstring(written(records, "tei", language="en"))

    assert corpus.xpath("//*[local-name() = 'keywords']/@scheme") == ["#lcsh", "#lcsh"]
    for document in corpus.iter("{*}TEI"):
        assert document.xpath(".//@ref") == [f"#{each}" for each in document.xpath(".//@xml:id")]


def test_real_inist_records_make_a_valid_corpus_whose_pointers_hold(shared_data):
    paths = [
        *shared_data.glob("formats/inist-tei/*"),
        *sorted(shared_data.glob("corpora/*/tei/*"))[:3],
    ]
    records = [replace(r, keyphrases=r.keyphrases[1:]) for r in Read(*paths, language="fr").records]

    corpus = etree.fromstring(written(records, "tei", language="fr"))

    headers = corpus.findall("{*}TEI/{*}teiHeader")
    assert len(headers) == 4
    for header in headers:
        pointers = {each[1:] for each in header.xpath(".//@corresp")}
        english = header.xpath(".//*[@xml:lang = 'en']/*[local-name() = 'term']/@xml:id")
        assert pointers <= set(english)
        assert {each.partition(".")[0] for each in english} == {
            p.partition(".")[0] for p in pointers
        }


def test_the_strict_parser_refuses_an_id_that_is_used_twice():
    with pytest.raises(AssertionError, match="already defined"):
        assert_strictly_valid(b'<a><b xml:id="x"/><b xml:id="x"/></a>')


@settings(derandomize=True, max_examples=100)
@given(st.lists(st.lists(st.sampled_from(["a", "a.2", "a.3", "a.2.2", "3 D", "_3_D"]), max_size=4)))
def test_any_ids_become_unique_and_their_pointers_follow(documents):
    ids, corpus = UniqueIds(), etree.Element("corpus")
    for names in documents:
        document = etree.SubElement(corpus, "TEI")
        for name in names:
            etree.SubElement(document, "term", {ID: name, "n": name, "corresp": f"#{name}"})
        for term in ids.settle(document):
            (target,) = document.xpath("*[@xml:id = $id]", id=term.get("corresp")[1:])
            assert target.get("n") == term.get("n")
    etree.fromstring(etree.tostring(corpus))  # Its default parser refuses a bad or repeated id.


def test_an_inist_record_has_its_language_and_metadata(shared_data):
    (record,) = Read(shared_data / "formats/inist-tei", language="fr").records

    assert record.language == "fr"
    assert record.metadata == {
        "authors": ("BEAUDOIN, R.", "MENARD, H."),
        "source": ("Canadian journal of chemistry (Print)",),
        "year": ("1990",),
        "type": ("article",),
        "link": ("http://cat.inist.fr/?aModele=afficheN&cpsidt=19295877",),
        "classes": ("cc: 001C02A",),
    }


def test_a_hal_record_has_its_own_language_and_its_authors_keywords(shared_data):
    path = shared_data / "formats/hal-tei/hal-export-anses-01903744.xml"

    (record,) = Read(path, language="fr").records

    assert record.language == "en"
    assert {name: values[0] for name, values in record.metadata.items()} == {
        "authors": "Colin, Adeline",
        "source": "Archives of Environmental Contamination and Toxicology",
        "publisher": "Springer Verlag",
        "year": "2014",
        "type": "Journal articles",
        "link": "https://hal-anses.archives-ouvertes.fr/anses-01903744",
        "classes": "haldomain: sdv.aen",
        "keywords": "Target Compound",
    }


def test_machine_made_terms_are_no_metadata(record_of):
    record = record_of(
        INIST + '<keywords scheme="teeft"><term>bruit</term></keywords>'
        '<keywords scheme="author"><term>vin</term><term resp="#annif">eau</term></keywords>'
    )

    assert record.metadata["keywords"] == ("vin",)
